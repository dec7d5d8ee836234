#include "support.h"

// Ways of cutting a tensor, all made of Slice.
namespace gradcast {

using namespace detail;

Tensor slice(const Tensor& x, int axis, const std::optional<Dim>& start, const std::optional<Dim>& stop, int64_t step) {
  if (step < 1) fail("slice: found the step ", step, ", expected at least 1; flip() reverses an axis");
  axis = checked_axis("slice", axis, x.dim());
  const Dim size = x.size(axis);
  const auto within = [&](const Dim& bound) {
    return sample(bound) < 0 ? maximum(bound + size, 0) : minimum(bound, size);
  };
  const Dim first = start ? within(*start) : 0, end = stop ? within(*stop) : size;
  const Dim length = !start || !stop ? end - first : maximum(end - first, 0);
  return run_op(OpKind::Slice, {x}, AlongAxis{axis, step}, {first, -(-length / step)});
}

Tensor flip(const Tensor& x, const Axes& axes) {
  Tensor flipped = x;
  if (axes.empty()) return x;
  for (int axis : sorted_axes("flip", axes, x.dim())) {
    flipped = run_op(OpKind::Slice, {flipped}, AlongAxis{axis, -1}, {x.size(axis) - 1, x.size(axis)});
  }
  return flipped;
}

std::vector<Tensor> split_with_sizes(const Tensor& x, const std::vector<Dim>& sizes, int axis) {
  Dim total = 0;
  for (const Dim& size : sizes) total = total + size;
  if (!require_equal(OpKind::Slice, total, x.size(axis)))
    fail("split: the sizes ", sizes, " do not add up to axis ", axis, " of ", x.shape());
  Tensors pieces;
  Dim start = 0;
  for (const Dim& size : sizes) pieces.push_back(x.narrow(axis, std::exchange(start, start + size), size));
  return pieces;
}

static Tensors equal_pieces(const Tensor& x, int axis, const Dim& size, int64_t count) {
  std::vector<Dim> sizes(count - 1, size);
  sizes.push_back(x.size(axis) - size * (count - 1));
  return split_with_sizes(x, sizes, axis);
}

std::vector<Tensor> split(const Tensor& x, const Dim& size, int axis) {
  if (sample(size) < 1) fail("split: found the size ", size, ", expected at least 1");
  return equal_pieces(x, axis, size, std::max<int64_t>(pinned_size(-(-x.size(axis) / size), "split"), 1));
}

std::vector<Tensor> chunk(const Tensor& x, int64_t count, int axis) {
  if (count < 1) fail("chunk: found the count ", count, ", expected at least 1");
  const Dim size = -(-x.size(axis) / count);
  const bool too_few = sample(size) > 0 && sample(size) * (count - 1) >= sample(x.size(axis));
  return too_few ? split(x, size, axis) : equal_pieces(x, axis, size, count);
}

std::vector<Tensor> unbind(const Tensor& x, int axis) {
  Tensors entries(pinned_size(x.size(axis), "unbind"));
  for (size_t i = 0; i < entries.size(); ++i) entries[i] = x.select(axis, i);
  return entries;
}

}  // namespace gradcast
