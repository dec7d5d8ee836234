#include "op_lowering.h"

// Matrix products, norms, optimizer steps and custom gradients.
namespace gradcast::detail::onnx {

// ONNX Runtime fuses a MatMul with a neighbouring transpose, into an operator that it has for float32 only.
static Name float64_product(const OpLowering& call) {
  Names factors = call.in;
  for (int side = 0; side < 2; ++side) {
    ValueType type = call.input(side);
    while (type.shape.size() < call.output().shape.size()) type.shape.insert(0, 1);
    if (type.shape.size() != call.input(side).shape.size()) factors[side] = reshape(call.model, factors[side], type);
  }
  return call.model.node("Einsum", factors,
                         {{"equation", call.output().shape.size() == 2 ? "ij,jk->ik" : "...ij,...jk->...ik"}});
}

Names lower(MatrixOp op, const OpLowering& call) {
  switch (op) {
    case MatrixOp::MatMul: return {call.input().dtype == float64 ? float64_product(call) : call.direct("MatMul")};
    case MatrixOp::Linear:
      return call.input().shape.size() == 2 ? Names{call.direct("Gemm", {{"transB", 1}})} : call.decomposed();
  }
  unknown_op();
}

Names lower(NormOp op, const OpLowering& call) {
  switch (op) {
    case NormOp::BatchNorm:
      // The attribute is a float32, which is not the epsilon that a float64 net used.
      return call.in_float32(min_opset, "BatchNormalization",
                             {{"epsilon", static_cast<float>(call.get<Epsilon>().value)}});
    case NormOp::LayerNorm:
      return call.in_float32(17, "LayerNormalization", {{"epsilon", static_cast<float>(call.get<Epsilon>().value)}});
    case NormOp::LayerNormGrad:
    case NormOp::BatchNormTraining:
    case NormOp::BatchNormGrad: return call.decomposed();
  }
  unknown_op();
}

Names lower(UpdateOp op, const OpLowering& call) {
  switch (op) {
    case UpdateOp::Adam: return call.decomposed();
  }
  unknown_op();
}

Names lower(CustomOp /*op*/, const OpLowering& call) { return call.decomposed(); }

}  // namespace gradcast::detail::onnx
