#include "op_lowering.h"

namespace gradcast::detail::onnx {

Name reduce(ModelBuilder& model, const std::string& op_type, const Name& x, const Ints& axes, bool keep) {
  const Attribute keepdims{"keepdims", keep ? 1 : 0};
  if (op_type == "ReduceSum" || model.opset() >= 18) return model.node(op_type, {x, model.ints(axes)}, {keepdims});
  return model.node(op_type, {x}, {{"axes", axes}, keepdims});
}

Names lower(ReduceOp op, const OpLowering& call) {
  ModelBuilder& model = call.model;
  const AxisList& settings = call.get<AxisList>();
  const DType dtype = call.input().dtype;
  const auto along_axes = [&](const char* op_type) {
    if (!is_narrow(dtype)) return reduce(model, op_type, call.in[0], to_ints(settings.axes), settings.keep);
    return model.cast(reduce(model, op_type, model.cast(call.in[0], int32), to_ints(settings.axes), settings.keep),
                      dtype);
  };
  const AttributeList along_axis{{"axis", settings.axes[0]}, {"keepdims", settings.keep ? 1 : 0}};
  switch (op) {
    case ReduceOp::Sum: return {along_axes("ReduceSum")};
    case ReduceOp::Mean: return {along_axes("ReduceMean")};
    case ReduceOp::Max: return {along_axes("ReduceMax")};
    case ReduceOp::ArgMax: return {call.widened("ArgMax", along_axis)};
  }
  unknown_op();
}

Names lower(SoftmaxOp op, const OpLowering& call) {
  const Attribute axis{"axis", call.get<AlongAxis>().axis};
  switch (op) {
    case SoftmaxOp::Softmax: return {call.direct("Softmax", {axis})};
    case SoftmaxOp::LogSoftmax: return {call.direct("LogSoftmax", {axis})};
    case SoftmaxOp::SoftmaxGrad:
    case SoftmaxOp::LogSoftmaxGrad: return call.decomposed();
  }
  unknown_op();
}

}  // namespace gradcast::detail::onnx
