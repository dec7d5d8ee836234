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
  // Runtimes keep their own image layout through the pool, but not through a reduction.
  const bool is_global_pool = dtype == float32 && settings.keep && settings.axes[0] == 2 &&
                              settings.axes.size() == call.input().shape.size() - 2;
  switch (op) {
    case ReduceOp::Sum: return {along_axes("ReduceSum")};
    case ReduceOp::Mean: return {is_global_pool ? call.direct("GlobalAveragePool") : along_axes("ReduceMean")};
    case ReduceOp::Max: return {along_axes("ReduceMax")};
    case ReduceOp::Min: return {along_axes("ReduceMin")};
    case ReduceOp::Prod: return {along_axes("ReduceProd")};
    case ReduceOp::ArgMin: return {call.widened("ArgMin", along_axis)};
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

Names lower(LineOp op, const OpLowering& call) {
  ModelBuilder& model = call.model;
  const auto [axis, step] = call.get<AlongAxis>();
  switch (op) {
    case LineOp::CumSum:
      return {model.node("CumSum", {call.in[0], model.scalar(axis, int64)}, {{"reverse", step < 0 ? 1 : 0}})};
    case LineOp::ArgSort: {
      const Name keys = is_narrow(call.input().dtype) ? model.cast(call.in[0], int32) : call.in[0];
      return {model.node("TopK", {keys, model.sizes({call.op.sizes[0]})},
                         {{"axis", axis}, {"largest", step < 0 ? 1 : 0}}, 2)[1]};
    }
  }
  unknown_op();
}

}  // namespace gradcast::detail::onnx
