#include <algorithm>

#include "op_lowering.h"

namespace gradcast::detail::onnx {
namespace {

Name slice(const OpLowering& call) {
  ModelBuilder& model = call.model;
  const int axis = call.get<AlongAxis>().axis;
  const int64_t step = call.get<AlongAxis>().step;
  const Dim &size = call.input().shape[axis], &start = call.op.sizes[0], &count = call.op.sizes[1];
  // A place at a fixed distance from the end is a negative constant, which needs no size at run time.
  const auto place = [&](const Dim& index) {
    const Dim from_end = index - size;
    if (step < 0 && !is_symbolic(index) && sample(index) < 0) return model.ints({INT64_MIN});
    if (is_symbolic(index) && !is_symbolic(from_end))
      return model.ints({sample(from_end) < 0 ? sample(from_end) : INT64_MAX});
    return model.sizes({index});
  };
  Names inputs{call.in[0], place(start), place(start + count * step), model.ints({axis})};
  if (step != 1) inputs.push_back(model.ints({step}));
  return model.node("Slice", inputs);
}

// Before opset 14, Reshape cannot make an empty axis. This goes through a shape that has none, and cuts that down.
Name reshape_without_zeros(ModelBuilder& model, const Name& x, const ValueType& type) {
  Shape roomy;
  for (const Dim& size : type.shape) roomy.push_back(maximum(size, 1));
  const Name filler = filled(model, {roomy.numel() - type.shape.numel()}, 0, type.dtype);
  const Name flat = model.node("Concat", {model.node("Reshape", {x, model.ints({-1})}), filler}, {{"axis", 0}});
  return model.node("Slice", {model.node("Reshape", {flat, model.sizes(roomy)}), model.ints(Ints(roomy.size())),
                              model.sizes(type.shape)});
}

}  // namespace

Name reshape(ModelBuilder& model, const Name& x, const ValueType& type) {
  const Shape& shape = type.shape;
  const auto is_zero = [](const Dim& size) { return !is_symbolic(size) && sample(size) == 0; };
  const auto dynamic = [](const Dim& size) { return is_symbolic(size); };
  const bool has_zero = std::any_of(shape.begin(), shape.end(), is_zero);
  if (model.opset() < 14 && sample(shape.numel()) == 0) return reshape_without_zeros(model, x, type);
  Shape target = shape;
  if (!has_zero && std::count_if(shape.begin(), shape.end(), dynamic) == 1)
    *std::find_if(target.begin(), target.end(), dynamic) = -1;
  // Without allowzero, a 0 would mean "as in the input".
  const bool may_hold_zero = model.opset() >= 14 && (has_zero || is_symbolic(target));
  return model.node("Reshape", {x, model.sizes(target)},
                    may_hold_zero ? AttributeList{{"allowzero", 1}} : AttributeList{});
}

Names lower(ViewOp op, const OpLowering& call) {
  ModelBuilder& model = call.model;
  const Name& x = call.in[0];
  const Shape &from = call.input().shape, &to = call.output().shape;
  const bool same_shape = std::equal(from.begin(), from.end(), to.begin(), to.end(), same_expression);
  switch (op) {
    case ViewOp::Identity:
    case ViewOp::Detach:
    case ViewOp::Assigned:
    case ViewOp::Contiguous: return {x};
    case ViewOp::Cast: return {model.cast(x, call.output().dtype)};
    case ViewOp::Reshape: return {same_shape ? x : reshape(model, x, call.output())};
    case ViewOp::Permute: {
      const Ints order = to_ints(call.get<AxisList>().axes);
      return {std::is_sorted(order.begin(), order.end()) ? x : call.direct("Transpose", {{"perm", order}})};
    }
    case ViewOp::Expand: return {same_shape ? x : model.node("Expand", {x, model.sizes(to)})};
    case ViewOp::Slice: return {slice(call)};
  }
  unknown_op();
}

}  // namespace gradcast::detail::onnx
