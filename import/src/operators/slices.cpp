#include <algorithm>

#include "arguments.h"

// Operators that cut tensors or extend them.
namespace gradcast::detail::importing {
namespace {

Tensor slice_of_axis(const Tensor& x, int axis, Dim start, Dim end, int64_t step) {
  if (step == 0) fail("a step is zero");
  const Dim size = x.size(axis);
  // Files write "to the end" as a huge number, and no dynamic axis is taken to grow that far.
  const int64_t far = std::max<int64_t>(INT32_MAX - 1, constant_of(size).value_or(0));
  for (Dim* bound : {&start, &end}) {
    if (const std::optional<int64_t> number = constant_of(*bound)) *bound = std::clamp(*number, -far - 1, far);
  }
  step = std::clamp(step, -far, far);
  if (step < 0) {
    // A start before the front is the first entry, not nothing.
    const Dim first = minimum(-1 - start, maximum(size - 1, 0));
    return slice_of_axis(flip(x, axis), axis, first, -1 - end, -step);
  }
  const auto placed = [&](const Dim& bound) {
    return always_equal(bound, far) ? size : always_equal(bound, -far - 1) ? 0 : bound;
  };
  const bool from_front = always_equal(placed(start), 0), to_back = always_equal(placed(end), size);
  if (from_front && to_back && step == 1) return x;
  return slice(x, axis, from_front ? std::nullopt : std::optional(placed(start)),
               to_back ? std::nullopt : std::optional(placed(end)), step);
}

Tensors translate_slice(const Call& call) {
  Tensor x = call[0];
  const std::vector<Dim> starts = listed_dims(call, "starts", 1), ends = listed_dims(call, "ends", 2);
  const Ints listed = listed_ints(call, "axes", 3), steps = call.has_input(4) ? call.ints(4) : Ints(starts.size(), 1);
  const Axes axes = distinct_axes(listed, x.dim());
  if (ends.size() != starts.size() || steps.size() != starts.size() ||
      (listed.empty() ? axes.size() < std::ssize(starts) : listed.size() != starts.size())) {
    fail("found the starts ", starts, ", ends ", ends, ", axes ", axes, " and steps ", steps,
         ", expected as many of each");
  }
  for (int i = 0; i < std::ssize(starts); ++i) x = slice_of_axis(x, axes[i], starts[i], ends[i], steps[i]);
  return {x};
}

Tensors translate_split(const Call& call) {
  const Tensor& x = call[0];
  const int axis = axis_of(call.integer("axis", 0), x.dim());
  const int64_t count = std::ssize(call.node.outputs);
  std::vector<Dim> sizes = listed_dims(call, "split", 1);
  if (sizes.empty() && count > 0 && call.integer("num_outputs", count) == count) {
    // With `num_outputs`, the last piece may be smaller.
    sizes.assign(count, -(-x.size(axis) / count));
    if (call.has("num_outputs") || require(divides(count, x.size(axis)), "equal pieces"))
      sizes.back() = x.size(axis) - sizes[0] * (count - 1);
  }
  if (std::ssize(sizes) != count) fail("found the sizes ", sizes, " for ", count, " outputs");
  return split_with_sizes(x, sizes, axis);
}

/// What to add before and after each axis. Negative amounts crop.
struct Margins {
  explicit Margins(int rank) : before(rank), after(rank) {}
  bool none_at(int axis) const { return always_equal(before[axis], 0) && always_equal(after[axis], 0); }

  std::vector<Dim> before, after;
};

Tensor with_margins(Tensor x, const Margins& margins, const PadOptions& options) {
  constexpr int most_at_once = max_rank / 2;
  Shape amounts;
  for (int axis = x.dim() - 1, covered = x.dim(); axis >= 0; --axis) {
    if (margins.none_at(axis)) continue;
    if (x.dim() - axis > most_at_once) {
      x = pad(x.transpose(axis, -1), {margins.before[axis], margins.after[axis]}, options).transpose(axis, -1);
      continue;
    }
    while (covered > axis) {
      amounts.push_back(margins.before[--covered]);
      amounts.push_back(margins.after[covered]);
    }
  }
  return amounts.empty() ? x : pad(x, amounts, options);
}

// ONNX crops before it pads, and may go round or back and forth more than once.
Tensor with_repeating_margins(Tensor x, Margins margins, PadMode mode) {
  for (int axis = 0; axis < x.dim(); ++axis) {
    Dim &before = margins.before[axis], &after = margins.after[axis];
    const Dim skipped = maximum(-before, 0), cropped = skipped + maximum(-after, 0);
    if (!always_equal(cropped, 0)) x = x.narrow(axis, skipped, x.size(axis) - cropped);
    before = maximum(before, 0);
    after = maximum(after, 0);
    const Dim size = x.size(axis);
    const Dim widest = maximum(before, after);
    if (mode == PadMode::Replicate || always_equal(widest, 0) || can_rely_on(below(widest, size))) continue;
    if (!require(at_most(widest, 0) || at_least(size, 1), "pad, which copies entries of the axis"))
      fail("cannot pad the empty axis ", axis, " of ", x.shape(), " with its own entries");
    const Tensor place = arange(-before, size + after);
    const Dim last = size - 1;
    x = index_select(x, axis,
                     mode == PadMode::Circular ? place % size : last - abs(last - place % maximum(2 * last, 1)));
    before = after = 0;
  }
  return with_margins(x, margins, {mode});
}

Tensors translate_pad(const Call& call) {
  const Tensor& x = call[0];
  const std::vector<Dim> amounts = listed_dims(call, "pads", 1);
  const Axes axes = distinct_axes(call.has_input(3) ? call.ints(3) : Ints(), x.dim());
  if (std::ssize(amounts) != 2 * int64_t{axes.size()})
    fail("found the pads ", amounts, ", expected two for each of ", axes.size(), " axes");
  Margins margins(x.dim());
  for (int i = 0; i < axes.size(); ++i) {
    margins.before[axes[i]] = amounts[i];
    margins.after[axes[i]] = amounts[axes.size() + i];
  }
  const std::string mode = call.text("mode", "constant");
  if (mode == "reflect") return {with_repeating_margins(x, margins, PadMode::Reflect)};
  if (mode == "edge") return {with_repeating_margins(x, margins, PadMode::Replicate)};
  if (mode == "wrap") return {with_repeating_margins(x, margins, PadMode::Circular)};
  if (mode != "constant") fail("found the mode '", mode, "', expected 'constant', 'reflect', 'edge' or 'wrap'");
  const bool has_value = call.has_input(2) && decide(at_least(call[2].numel(), 1), "a value that may be left out");
  if (const std::optional<double> value = has_value ? constant_number(call, 2) : call.real("value", 0))
    return {with_margins(x, margins, {.value = *value})};
  const Tensor is_inside = with_margins(ones(x.shape(), boolean), margins, {});
  return {where(is_inside, with_margins(x, margins, {}), scalar_input(call, 2).to(x.dtype()))};
}

Tensors translate_center_crop_pad(const Call& call) {
  const Tensor& x = call[0];
  const Shape sizes = sizes_input(call, 1);
  const Axes axes = distinct_axes(call.integers("axes", Ints()), x.dim());
  if (sizes.size() != axes.size()) fail("found the sizes ", sizes, " for the axes ", axes, ", expected one for each");
  Margins margins(x.dim());
  for (int i = 0; i < axes.size(); ++i) {
    const Dim growth = sizes[i] - x.size(axes[i]);
    margins.before[axes[i]] = maximum(growth, 0) / 2 - maximum(-growth, 0) / 2;
    margins.after[axes[i]] = growth - margins.before[axes[i]];
  }
  return {with_margins(x, margins, {})};
}

Tensors translate_trilu(const Call& call) {
  const Dim diagonal = call.has_input(1) ? call.dim(1) : 0;
  return {call.flag("upper", true) ? triu(call[0], diagonal) : tril(call[0], diagonal)};
}

constexpr Operator slice_table[] = {
    {"CenterCropPad", translate_center_crop_pad, inputs(1)},
    {"Pad", translate_pad, inputs(1, 3), inputs(2)},
    {"Slice", translate_slice, inputs(1, 2, 3, 4)},
    {"Split", translate_split, inputs(1)},
    {"Trilu", translate_trilu, inputs(1)},
};

}  // namespace

Operators slice_operators() { return slice_table; }

}  // namespace gradcast::detail::importing
