#include "support.h"

namespace gradcast::detail {

ValueTypes infer(UnaryOp /*op*/, const OpCall& call) { return {type_of(call.in[0])}; }

Tensors gradient(UnaryOp op, const GradientCall& call) {
  const Tensor &grad = call.grad(), &x = call.in[0], &out = call.out[0];
  switch (op) {
    case UnaryOp::Neg: return {-grad};
    case UnaryOp::Exp: return {grad * out};
    case UnaryOp::Log: return {grad / x};
    case UnaryOp::Sqrt: return {grad / (2 * out)};
    case UnaryOp::Relu: return {run_op(OpKind::ReluGrad, {grad, out})};
    case UnaryOp::Sigmoid: return {run_op(OpKind::SigmoidGrad, {grad, out})};
    case UnaryOp::Tanh: return {run_op(OpKind::TanhGrad, {grad, out})};
  }
  unknown_op();
}

Outputs decompose(UnaryOp /*op*/, const OpCall& /*call*/) { return {}; }

namespace {

Tensor on_reals(OpKind kind, const Tensor& x) { return run_op(kind, {x.to(real_type(x.dtype()))}); }

Tensor on_numbers(OpKind kind, const Tensor& x) {
  if (x.dtype() == boolean) fail(kind, ": found bool, expected numbers; convert with to()");
  return run_op(kind, {x});
}

}  // namespace
}  // namespace gradcast::detail

namespace gradcast {

using namespace detail;

Tensor neg(const Tensor& x) { return on_numbers(OpKind::Neg, x); }
Tensor exp(const Tensor& x) { return on_reals(OpKind::Exp, x); }
Tensor log(const Tensor& x) { return on_reals(OpKind::Log, x); }
Tensor sqrt(const Tensor& x) { return on_reals(OpKind::Sqrt, x); }
Tensor relu(const Tensor& x) { return on_numbers(OpKind::Relu, x); }
Tensor sigmoid(const Tensor& x) { return on_reals(OpKind::Sigmoid, x); }
Tensor tanh(const Tensor& x) { return on_reals(OpKind::Tanh, x); }

}  // namespace gradcast
