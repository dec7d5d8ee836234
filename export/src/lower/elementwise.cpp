#include "op_lowering.h"

namespace gradcast::detail::onnx {

Names lower(UnaryOp op, const OpLowering& call) {
  const DType dtype = call.input().dtype;
  switch (op) {
    case UnaryOp::Neg: return {call.widened("Neg")};
    case UnaryOp::Exp: return {call.direct("Exp")};
    case UnaryOp::Log: return {call.direct("Log")};
    case UnaryOp::Sqrt: return {call.direct("Sqrt")};
    case UnaryOp::Relu:
      if (is_floating_point(dtype)) return {call.direct("Relu")};
      return {dtype == uint8 ? call.in[0] : call.model.node("Max", {call.in[0], call.model.scalar(0, dtype)})};
    case UnaryOp::Sigmoid: return {call.direct("Sigmoid")};
    case UnaryOp::Tanh: return {call.direct("Tanh")};
  }
  unknown_op();
}

Names lower(BinaryOp op, const OpLowering& call) {
  switch (op) {
    case BinaryOp::Add: return {call.widened("Add")};
    case BinaryOp::Sub: return {call.widened("Sub")};
    case BinaryOp::Mul: return {call.widened("Mul")};
    case BinaryOp::Div: return {call.direct("Div")};
    case BinaryOp::Pow: return {call.widened("Pow")};
    case BinaryOp::ReluGrad:
    case BinaryOp::SigmoidGrad:
    case BinaryOp::TanhGrad: return call.decomposed();
  }
  unknown_op();
}

Names lower(LogicOp op, const OpLowering& call) {
  switch (op) {
    case LogicOp::Equal: return {call.widened("Equal")};
    case LogicOp::NotEqual: return {call.model.node("Not", {call.widened("Equal")})};
    case LogicOp::Less: return {call.widened("Less")};
    case LogicOp::LessEqual: return {call.widened("LessOrEqual")};
    case LogicOp::Where: return {call.widened("Where", {}, 1)};
  }
  unknown_op();
}

}  // namespace gradcast::detail::onnx
