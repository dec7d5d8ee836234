#include "support.h"

namespace gradcast::detail {

// The Grad ops take the incoming gradient and the forward op's output.
ValueTypes infer(SoftmaxOp /*op*/, const OpCall& call) {
  require_floats(call);
  return {type_of(call.in.back())};
}

Tensors gradient(SoftmaxOp op, const GradientCall& call) {
  switch (op) {
    case SoftmaxOp::Softmax: return {run_op(OpKind::SoftmaxGrad, {call.grad(), call.out[0]}, call.attributes)};
    case SoftmaxOp::LogSoftmax: return {run_op(OpKind::LogSoftmaxGrad, {call.grad(), call.out[0]}, call.attributes)};
    case SoftmaxOp::SoftmaxGrad:
    case SoftmaxOp::LogSoftmaxGrad: return gradient_of_decomposition(call);
  }
  unknown_op();
}

Outputs decompose(SoftmaxOp op, const OpCall& call) {
  const int axis = call.get<AlongAxis>().axis;
  const Tensor &first = call.in[0], &y = call.in.back();
  const auto shifted = [&] { return first - amax(first, axis, true).detach(); };
  switch (op) {
    case SoftmaxOp::Softmax: {
      const Tensor powers = exp(shifted());
      return {powers / powers.sum(axis, true)};
    }
    case SoftmaxOp::LogSoftmax: {
      const Tensor x = shifted();
      return {x - log(exp(x).sum(axis, true))};
    }
    case SoftmaxOp::SoftmaxGrad: return {y * (first - (first * y).sum(axis, true))};
    case SoftmaxOp::LogSoftmaxGrad: return {first - exp(y) * first.sum(axis, true)};
  }
  unknown_op();
}

namespace {

Tensor along(OpKind kind, const Tensor& x, int axis) {
  const AlongAxis settings{checked_axis(to_string(kind), axis, x.dim())};
  return with_an_axis(x, [&](const Tensor& input) { return run_op(kind, {input}, settings); });
}

}  // namespace
}  // namespace gradcast::detail

namespace gradcast {

Tensor softmax(const Tensor& x, int axis) { return detail::along(detail::OpKind::Softmax, x, axis); }
Tensor log_softmax(const Tensor& x, int axis) { return detail::along(detail::OpKind::LogSoftmax, x, axis); }

}  // namespace gradcast
