#include "support.h"

namespace gradcast::detail {
namespace {

Shape reduced_shape(Shape shape, const InlineVector<int>& axes, bool keep) {
  for (int i = axes.size() - 1; i >= 0; --i) {
    if (keep) {
      shape[axes[i]] = 1;
    } else {
      shape.erase(axes[i]);
    }
  }
  return shape;
}

Tensor reduce(OpKind kind, const Tensor& x, const Axes& axes, bool keepdim) {
  if (x.dim() == 0) {
    sorted_axes(to_string(kind), axes, 0);
    return reduce(kind, x.reshape({1}), {}, false);
  }
  return run_op(kind, {x}, AxisList{sorted_axes(to_string(kind), axes, x.dim()), keepdim});
}

}  // namespace

ValueTypes infer(ReduceOp op, const OpCall& call) {
  const Tensor& x = call.in[0];
  const auto& [axes, keep] = call.get<AxisList>();
  if (op == ReduceOp::Mean) require_floats(call);
  for (int axis : axes) {
    if ((op == ReduceOp::Max || op == ReduceOp::ArgMax) && sizes_of(x)[axis] == 0) {
      fail(call.kind, ": axis ", axis, " of ", x.shape(), " is empty, so it has no such element");
    }
  }
  return {{op == ReduceOp::ArgMax ? int64 : x.dtype(), reduced_shape(x.shape(), axes, keep)}};
}

Tensors gradient(ReduceOp op, const GradientCall& call) {
  const Tensor& x = call.in[0];
  const AxisList& settings = call.get<AxisList>();
  const Shape kept = reduced_shape(x.shape(), settings.axes, true);
  const Tensor grad = settings.keep ? call.grad() : call.grad().reshape(kept);
  Dim count = 1;
  for (int axis : settings.axes) count = count * x.size(axis);
  switch (op) {
    case ReduceOp::Sum: return {grad.expand(x.shape())};
    case ReduceOp::Mean: return {(grad / count).expand(x.shape())};
    case ReduceOp::Max: {
      const Tensor is_top = (x == call.out[0].reshape(kept)).to(x.dtype());
      return {is_top * (grad / run_op(OpKind::Sum, {is_top}, AxisList{settings.axes, true}))};
    }
    case ReduceOp::ArgMax: return {};
  }
  unknown_op();
}

Outputs decompose(ReduceOp /*op*/, const OpCall& /*call*/) { return {}; }

}  // namespace gradcast::detail

namespace gradcast {

using namespace detail;

Tensor sum(const Tensor& x, const Axes& axes, bool keepdim) {
  return reduce(OpKind::Sum, is_floating_point(x.dtype()) ? x : x.to(int64), axes, keepdim);
}

Tensor mean(const Tensor& x, const Axes& axes, bool keepdim) { return reduce(OpKind::Mean, x, axes, keepdim); }
Tensor amax(const Tensor& x, const Axes& axes, bool keepdim) { return reduce(OpKind::Max, x, axes, keepdim); }
Tensor max(const Tensor& x) { return amax(x); }
Tensor argmax(const Tensor& x) { return argmax(x.flatten(), 0); }
Tensor argmax(const Tensor& x, int axis, bool keepdim) { return reduce(OpKind::ArgMax, x, axis, keepdim); }

ValuesAndIndices max(const Tensor& x, int axis, bool keepdim) {
  const Tensor indices = argmax(x, axis, true), values = gather(x, axis, indices);
  if (keepdim) return {values, indices};
  return {values.squeeze(axis), indices.squeeze(axis)};
}

}  // namespace gradcast
