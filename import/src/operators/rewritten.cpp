#include <algorithm>
#include <cmath>

#include "operators.h"

// The operators that the rewrites put into a model. No file may have them. The rewrites see no shapes, so a joined
// layer falls back on its pieces where the shapes turn out to be unusual.
namespace gradcast::detail::importing {
namespace {

bool has_one_element(const Tensor& x) { return always_equal(x.numel(), 1); }

Tensors joined_linear(const Call& call) {
  const Tensor &x = call[0], &weight = call[1], &bias = call[2];
  if (weight.dim() == 2 && is_floating_point(x.dtype()) && always_equal(bias.size(0), weight.size(1)))
    return {linear(x, weight.t(), bias)};
  return {matmul(x, weight) + bias};
}

/// The attribute "axes", from the front and in order.
Axes normalized_axes(const Call& call) {
  Axes axes;
  for (const int64_t axis : call.integers("axes")) {
    const int found = axis_of(axis, call[0].dim());
    if (std::find(axes.begin(), axes.end(), found) == axes.end()) axes.push_back(found);
  }
  std::sort(axes.begin(), axes.end());
  return axes;
}

Tensor over_root_mean_square(const Tensor& x, const Axes& axes, const Tensor& epsilon) {
  return x / sqrt(square(x).mean(axes, true) + epsilon);
}

// (x, epsilon, weight, bias)
Tensors joined_layer_norm(const Call& call) {
  const Tensor &x = call[0], weight = call.optional(2), bias = call.optional(3);
  const Axes axes = normalized_axes(call);
  Shape shape;
  for (const int axis : axes) shape.push_back(x.size(axis));
  const auto fits = [&](const Tensor& values) { return !values.defined() || always_equal(values.shape(), shape); };
  const bool at_the_end = axes[0] + axes.size() == x.dim();
  if (at_the_end && fits(weight) && fits(bias)) return {layer_norm(x, shape, weight, bias, call.number(1))};
  Tensor y = at_the_end ? layer_norm(x, shape, {}, {}, call.number(1))
                        : over_root_mean_square(x - x.mean(axes, true), axes, call[1]);
  if (weight.defined()) y = y * weight;
  return {bias.defined() ? y + bias : y};
}

// (a, its scale, b, its scale)
Tensors scaled_product(const Call& call) {
  const Tensor &a = call[0], &b = call[2];
  const bool plain = has_one_element(call[1]) && has_one_element(call[3]) && call[1].dim() <= a.dim() &&
                     call[3].dim() <= std::min(a.dim(), b.dim());
  return {plain ? matmul(a * (call[1] * call[3]), b) : matmul(a * call[1], b * call[3])};
}

// A Reshape's inputs, and the tensor that the first was made from by merging the leading axes and swapping the others.
Tensors reshape_transposed(const Call& call) {
  const Tensor reshaped = find_operator("Reshape")->translate(call)[0], &merged = call[0], &x = call[2];
  if (x.dim() < 2 || !always_equal(x.size(-1), merged.size(1)) || !always_equal(x.size(-2), merged.size(2)))
    return {reshaped};
  return {x.transpose(-1, -2).reshape(reshaped.shape())};
}

// The softmax of a sum, with zeros in the rows that are masked entirely.
Tensors masked_softmax(const Call& call) {
  const Tensor scores = call[0] + call[1];
  const Tensor sees_nothing = amax(scores.detach(), -1, true) == -INFINITY;
  const Tensor weights = softmax(where(sees_nothing, 0, scores), -1);
  return {where(logical_or(sees_nothing, isnan(weights)), 0, weights)};
}

// These three take a value, and a tensor whose axis 0 is the batch. The file had the batch "fixed".

Tensors scale_size(const Call& call) {
  std::vector<Dim> sizes = call.dims(0);
  Dim& size = sizes[axis_of(call.integer("axis"), static_cast<int>(sizes.size()))];
  size = size / call.integer("fixed") * call[1].size(0);
  return {tensor_of(sizes)};
}

Tensors at_fixed_batch(const Call& call) {
  Shape shape = call[0].shape();
  check_now(at_least(call[1].size(0), 1), [] { return "found an empty batch, expected at least one sample"; });
  Dim& size = shape[axis_of(call.integer("axis"), shape.size())];
  size = cancelled_quotient(size, call[1].size(0)) * call.integer("fixed");
  return {scalar(false).expand(shape)};
}

Tensors repeat_for_batch(const Call& call) {
  const int axis = axis_of(call.integer("axis"), call[0].dim());
  const int64_t outer = call.integer("outer"), fixed = call.integer("fixed");
  Shape shape = call[0].shape(), split = shape;
  shape[axis] = shape[axis] / fixed * call[1].size(0);
  split[axis] = split[axis] / (outer * fixed);
  split.insert(axis, fixed);
  split.insert(axis, outer);
  const Tensor first = narrow(call[0].reshape(split), axis + 1, 0, 1);
  split[axis + 1] = call[1].size(0);
  return {first.expand(split).reshape(shape)};
}

constexpr Operator rewritten_table[] = {
    {"gradcast.Gelu", [](const Call& call) -> Tensors { return {gelu(call[0])}; }},
    {"gradcast.TanhGelu", [](const Call& call) -> Tensors { return {gelu(call[0], Approximate::Tanh)}; }},
    {"gradcast.Silu", [](const Call& call) -> Tensors { return {silu(call[0])}; }},
    {"gradcast.HardSwish", [](const Call& call) -> Tensors { return {hardswish(call[0])}; }},
    {"gradcast.Linear", joined_linear},
    {"gradcast.LayerNorm", joined_layer_norm, inputs(1)},
    {"gradcast.RmsNorm",
     [](const Call& call) -> Tensors { return {over_root_mean_square(call[0], normalized_axes(call), call[1])}; }},
    {"gradcast.PlainInstanceNorm",
     [](const Call& call) -> Tensors { return {instance_norm(call[0], {}, {}, call.real("epsilon", 1e-5))}; }},
    {"gradcast.ScaledProduct", scaled_product},
    {"gradcast.ReshapeTransposed", reshape_transposed, inputs(1)},
    {"gradcast.MaskedSoftmax", masked_softmax},
    {"gradcast.ScaleSize", scale_size, inputs(0)},
    {"gradcast.AtFixedBatch", at_fixed_batch},
    {"gradcast.RepeatForBatch", repeat_for_batch},
};

}  // namespace

Operators rewritten_operators() { return rewritten_table; }

}  // namespace gradcast::detail::importing
