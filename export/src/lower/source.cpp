#include "op_lowering.h"

namespace gradcast::detail::onnx {

Name filled(ModelBuilder& model, const Shape& shape, double value, DType dtype) {
  return model.node("Expand", {model.scalar(value, dtype), model.sizes(shape)});
}

Names lower(SourceOp op, const OpLowering& call) {
  ModelBuilder& model = call.model;
  switch (op) {
    case SourceOp::Leaf: break;
    case SourceOp::Size: return {model.size_scalar(call.op.sizes[0])};
    case SourceOp::Arange:
      return {
          model.node("Range", {model.scalar(0, int64), model.size_scalar(call.op.sizes[0]), model.scalar(1, int64)})};
  }
  unknown_op();
}

Names lower(RandomOp op, const OpLowering& call) {
  // The runtime draws its own numbers, so these match in distribution only.
  const auto like_output = [&](const char* op_type) {
    return call.model.node(op_type, {filled(call.model, call.output().shape, 0, call.output().dtype)});
  };
  switch (op) {
    case RandomOp::Uniform: return {like_output("RandomUniformLike")};
    case RandomOp::Normal: return {like_output("RandomNormalLike")};
    case RandomOp::Dropout: return call.decomposed();
  }
  unknown_op();
}

}  // namespace gradcast::detail::onnx
