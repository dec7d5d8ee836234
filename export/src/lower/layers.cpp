#include "op_lowering.h"

// Matrix products, norms, optimizer steps and custom gradients.
namespace gradcast::detail::onnx {

Names lower(MatrixOp op, const OpLowering& call) {
  switch (op) {
    case MatrixOp::MatMul: return {call.direct("MatMul")};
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
