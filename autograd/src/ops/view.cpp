#include "support.h"

namespace gradcast::detail {
namespace {

template <class List>
List permuted(const List& list, const InlineVector<int>& order) {
  List result;
  for (int axis : order) result.push_back(list[axis]);
  return result;
}

void check_reshape(const Tensor& x, const Shape& shape) {
  for (const Dim& size : shape) {
    if (sample(size) < 0) fail("reshape: found ", shape, ", but only one size may be negative, and only -1");
  }
  if (!require_equal(OpKind::Reshape, x.numel(), shape.numel())) {
    fail("reshape: cannot turn ", x.shape(), " into ", shape, ": ", x.numel(), " and ", shape.numel(),
         " elements must be equal");
  }
}

void check_expand(const Tensor& x, const Shape& shape) {
  bool fits = shape.size() >= x.dim();
  for (int axis = -1; fits && axis >= -x.dim(); --axis) {
    const Dim& wanted = shape[shape.size() + axis];
    fits = sample(x.size(axis)) == 1 && (sample(wanted) != 1 || !is_symbolic(x.size(axis)))
               ? broadcast(OpKind::Expand, x.size(axis), wanted).has_value()
               : require_equal(OpKind::Expand, x.size(axis), wanted);
  }
  if (!fits) fail("expand: cannot turn ", x.shape(), " into ", shape, ": only axes of size 1 can be repeated");
}

// The size arguments are the first index and the count.
Shape sliced_shape(const OpCall& call) {
  const auto [axis, step] = call.get<AlongAxis>();
  const int64_t size = sizes_of(call.in[0])[axis], start = sample(call.sizes[0]), count = sample(call.sizes[1]);
  const int64_t last = sample(start + (Dim(count) - 1) * step);
  if (count < 0 || start < (count > 0 ? 0 : -1) || start > size - (count > 0 ? 1 : 0) ||
      (count > 0 && (last < 0 || last >= size))) {
    fail("slice: ", count, " entries from index ", start, " do not fit in axis ", axis, " of ", call.in[0].shape());
  }
  return with_size(call.in[0].shape(), axis, call.sizes[1]);
}

Dim from_front(const Dim& index, const Dim& size) { return sample(index) < 0 ? index + size : index; }

}  // namespace

ValueTypes infer(ViewOp op, const OpCall& call) {
  const Tensor& x = call.in[0];
  switch (op) {
    case ViewOp::Identity:
    case ViewOp::Detach:
    case ViewOp::Assigned:
    case ViewOp::Contiguous: return {type_of(x)};
    case ViewOp::Cast: return {{call.get<DType>(), x.shape()}};
    case ViewOp::Reshape: check_reshape(x, call.sizes); return {{x.dtype(), call.sizes}};
    case ViewOp::Permute: return {{x.dtype(), permuted(x.shape(), call.get<AxisList>().axes)}};
    case ViewOp::Expand: check_expand(x, call.sizes); return {{x.dtype(), call.sizes}};
    case ViewOp::Slice: return {{x.dtype(), sliced_shape(call)}};
  }
  unknown_op();
}

bool is_view_op(OpKind kind) { return is_in_family<ViewOp>(kind); }

std::optional<View> alias(ViewOp op, const Attributes& attributes, const View& x, const Sizes& arguments,
                          const Sizes& sizes) {
  switch (op) {
    case ViewOp::Identity:
    case ViewOp::Detach:
    case ViewOp::Assigned: return x;
    case ViewOp::Contiguous:
    case ViewOp::Cast: return std::nullopt;
    case ViewOp::Reshape:
      if (const std::optional<Sizes> strides = reshaped_strides(x, sizes))
        return View{x.data, x.dtype, sizes, *strides};
      return std::nullopt;
    case ViewOp::Permute: return View{x.data, x.dtype, sizes, permuted(x.strides, std::get<AxisList>(attributes).axes)};
    case ViewOp::Expand: return View{x.data, x.dtype, sizes, broadcast_strides(x, sizes)};
    case ViewOp::Slice: {
      const auto [axis, step] = std::get<AlongAxis>(attributes);
      return sliced(x, axis, arguments[0], sizes[axis], step);
    }
  }
  unknown_op();
}

Tensors gradient(ViewOp op, const GradientCall& call) {
  const Tensor &grad = call.grad(), &x = call.in[0];
  switch (op) {
    case ViewOp::Detach: return {};
    case ViewOp::Assigned: return {{}, grad};
    case ViewOp::Identity:
    case ViewOp::Contiguous:
    case ViewOp::Cast:
    case ViewOp::Expand: return {grad};
    case ViewOp::Reshape: return {grad.reshape(x.shape())};
    case ViewOp::Permute: {
      const InlineVector<int>& order = call.get<AxisList>().axes;
      InlineVector<int> inverse = order;
      for (int axis = 0; axis < order.size(); ++axis) inverse[order[axis]] = axis;
      return {run_op(OpKind::Permute, {grad}, AxisList{inverse})};
    }
    case ViewOp::Slice:
      return {run_op(OpKind::SliceGrad, {grad}, call.attributes, {call.sizes[0], x.size(call.get<AlongAxis>().axis)})};
  }
  unknown_op();
}

Outputs decompose(ViewOp /*op*/, const OpCall& /*call*/) { return {}; }

}  // namespace gradcast::detail

namespace gradcast {

using namespace detail;

Tensor cast(const Tensor& x, DType dtype) { return x.dtype() == dtype ? x : run_op(OpKind::Cast, {x}, dtype); }

Tensor contiguous(const Tensor& x) {
  const Value& value = value_of(x);
  return value.storage == nullptr || is_row_major(value.view) ? x : run_op(OpKind::Contiguous, {x});
}

Tensor reshape(const Tensor& x, const Shape& shape) {
  for (int axis = 0; axis < shape.size(); ++axis) {
    if (sample(shape[axis]) != -1) continue;
    const Dim others = with_size(shape, axis, 1).numel();
    if (sample(others) <= 0 || value_of(x).view.count() % sample(others) != 0) {
      fail("reshape: cannot turn ", x.shape(), " into ", shape, ": no single size in place of -1 gives ", x.numel(),
           " elements");
    }
    return run_op(OpKind::Reshape, {x}, {}, with_size(shape, axis, x.numel() / others));
  }
  return run_op(OpKind::Reshape, {x}, {}, shape);
}

Tensor flatten(const Tensor& x, int start, int end) {
  const int first = checked_axis("flatten", start, x.dim()), last = checked_axis("flatten", end, x.dim());
  if (first > last) fail("flatten: the start axis ", start, " comes after the end axis ", end);
  if (x.dim() == 0) return x.reshape({1});
  if (first == last) return x;
  const Shape shape = x.shape();
  return x.reshape(joined(joined(part_of(shape, 0, first), {part_of(shape, first, last + 1).numel()}),
                          part_of(shape, last + 1, x.dim())));
}

Tensor unsqueeze(const Tensor& x, int axis) {
  Shape shape = x.shape();
  shape.insert(checked_axis("unsqueeze", axis, x.dim() + 1), 1);
  return x.reshape(shape);
}

Tensor squeeze(const Tensor& x, const Axes& axes) {
  Shape shape = x.shape();
  const InlineVector<int> listed = sorted_axes("squeeze", axes, x.dim());
  for (int i = listed.size() - 1; i >= 0; --i) {
    const Dim size = shape[listed[i]];
    if (sample(size) != 1 || is_dynamic(size)) continue;
    if (is_symbolic(size)) pin(size, "squeeze, which drops it");
    shape.erase(listed[i]);
  }
  return x.reshape(shape);
}

Tensor transpose(const Tensor& x, int first, int second) {
  first = checked_axis("transpose", first, x.dim());
  second = checked_axis("transpose", second, x.dim());
  InlineVector<int> order;
  for (int axis = 0; axis < x.dim(); ++axis) order.push_back(axis == first ? second : axis == second ? first : axis);
  return run_op(OpKind::Permute, {x}, AxisList{order});
}

Tensor permute(const Tensor& x, const Axes& order) {
  if (order.size() != x.dim())
    fail("permute: found the order ", order, " for shape ", x.shape(), ", expected each axis once");
  sorted_axes("permute", order, x.dim());
  InlineVector<int> from_the_front;
  for (int axis : order) from_the_front.push_back(checked_axis("permute", axis, x.dim()));
  return run_op(OpKind::Permute, {x}, AxisList{from_the_front});
}

Tensor expand(const Tensor& x, const Shape& shape) {
  Shape target = shape;
  for (int axis = -1; axis >= -std::min(x.dim(), shape.size()); --axis) {
    if (sample(shape[shape.size() + axis]) == -1) target[shape.size() + axis] = x.size(axis);
  }
  return run_op(OpKind::Expand, {x}, {}, target);
}

Tensor narrow(const Tensor& x, int axis, const Dim& start, const Dim& length) {
  axis = checked_axis("narrow", axis, x.dim());
  return run_op(OpKind::Slice, {x}, AlongAxis{axis}, {from_front(start, x.size(axis)), length});
}

Tensor select(const Tensor& x, int axis, const Dim& index) {
  axis = checked_axis("select", axis, x.dim());
  const int64_t size = sample(x.size(axis));
  if (sample(index) < -size || sample(index) >= size)
    fail("select: index ", index, " is out of range for axis ", axis, " of ", x.shape());
  Shape shape = x.shape();
  shape.erase(axis);
  return narrow(x, axis, index, 1).reshape(shape);
}

}  // namespace gradcast
