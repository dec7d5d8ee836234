#include "support.h"

namespace gradcast::detail {
namespace {

// The gradient for the first operand or for the second.
Tensor partial(BinaryOp op, bool first, const Tensor& grad, const Tensor& a, const Tensor& b, const Tensor& out) {
  switch (op) {
    case BinaryOp::Add: return grad;
    case BinaryOp::Sub: return first ? grad : -grad;
    case BinaryOp::Mul: return first ? grad * b : grad * a;
    case BinaryOp::Div: return first ? grad / b : -grad * out / b;
    case BinaryOp::Pow:
      return first ? grad * b * pow(a, where(b == 0, 1, b - 1)) : grad * out * log(where(a == 0, 1, a));
    case BinaryOp::ReluGrad: return first ? run_op(OpKind::ReluGrad, {grad, b}) : Tensor();
    case BinaryOp::SigmoidGrad: return first ? run_op(OpKind::SigmoidGrad, {grad, b}) : grad * a * (1 - 2 * b);
    case BinaryOp::TanhGrad: return first ? run_op(OpKind::TanhGrad, {grad, b}) : grad * a * (-2 * b);
  }
  unknown_op();
}

Tensor combine(OpKind kind, const Operand& a, const Operand& b, DType dtype) {
  if (dtype != boolean) return run_op(kind, {as_tensor(a, dtype), as_tensor(b, dtype)});
  if (kind == OpKind::Sub) fail("sub: found two bools, expected numbers; convert with to()");
  return combine(kind, a, b, int32).to(boolean);
}

Tensor combine(OpKind kind, const Operand& a, const Operand& b) { return combine(kind, a, b, promoted_type(a, b)); }

}  // namespace

ValueTypes infer(BinaryOp /*op*/, const OpCall& call) {
  require_same_dtype(call);
  return {{call.in[0].dtype(), broadcast(call.kind, call.in[0].shape(), call.in[1].shape())}};
}

Tensors gradient(BinaryOp op, const GradientCall& call) {
  const auto for_operand = [&](size_t index) {
    return call.when_needed(index,
                            [&] { return partial(op, index == 0, call.grad(), call.in[0], call.in[1], call.out[0]); });
  };
  return {for_operand(0), for_operand(1)};
}

Outputs decompose(BinaryOp op, const OpCall& call) {
  const Tensor &grad = call.in[0], &y = call.in[1];
  switch (op) {
    case BinaryOp::ReluGrad: return {where(y <= 0, 0, grad)};
    case BinaryOp::SigmoidGrad: return {grad * y * (1 - y)};
    case BinaryOp::TanhGrad: return {grad * (1 - y * y)};
    default: return {};
  }
}

}  // namespace gradcast::detail

namespace gradcast {

using namespace detail;

Tensor add(const Operand& a, const Operand& b) { return combine(OpKind::Add, a, b); }
Tensor sub(const Operand& a, const Operand& b) { return combine(OpKind::Sub, a, b); }
Tensor mul(const Operand& a, const Operand& b) { return combine(OpKind::Mul, a, b); }
Tensor div(const Operand& a, const Operand& b) { return combine(OpKind::Div, a, b, real_type(promoted_type(a, b))); }

Tensor pow(const Operand& base, const Operand& exponent) {
  const DType dtype = promoted_type(base, exponent);
  if (TensorAccess::is_number(exponent) && !TensorAccess::tensor(exponent).defined()) {
    const double power = TensorAccess::real(exponent);
    if (power < 0 && !is_floating_point(dtype)) fail("pow: integers cannot be raised to the negative power ", power);
    // The common powers are many times faster as products.
    const Tensor x = as_tensor(base, dtype);
    if (power == 2) return x * x;
    if (power == 3) return x * x * x;
    if (power == 0.5) return sqrt(x);
    return combine(OpKind::Pow, x, exponent, dtype);
  }
  return combine(OpKind::Pow, base, exponent, dtype);
}

}  // namespace gradcast
