#include <algorithm>

#include "op_lowering.h"

namespace gradcast::detail::onnx {
namespace {

bool is_always_empty(const Shape& shape) {
  return std::any_of(shape.begin(), shape.end(), [](const Dim& size) { return constant_of(size) == 0; });
}

Name slice(const OpLowering& call) {
  ModelBuilder& model = call.model;
  const int axis = call.get<AlongAxis>().axis;
  const int64_t step = call.get<AlongAxis>().step;
  const Dim &size = call.input().shape[axis], &start = call.op.sizes[0], &count = call.op.sizes[1];
  const auto place = [&](const Dim& index) {
    const std::optional<int64_t> from_start = constant_of(index), from_end = constant_of(index - size);
    if (from_start) return model.ints({*from_start < 0 ? INT64_MIN : *from_start});
    // A place at a fixed distance from the end is a negative constant, which needs no size at run time.
    if (from_end && *from_end < 0) return model.ints({*from_end});
    return is_proved(at_least(index, size)) ? model.ints({INT64_MAX}) : model.sizes({index});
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

Name reshape(ModelBuilder& model, const Name& x, const ValueType& type, const Shape& from) {
  const Shape& shape = type.shape;
  const auto is_open = [](const Dim& size) { return is_symbolic(size); };
  const bool has_zero = is_always_empty(shape);
  Shape target = shape;
  if (!has_zero && std::count_if(shape.begin(), shape.end(), is_open) == 1) {
    *std::find_if(target.begin(), target.end(), is_open) = -1;
  }
  const bool may_hold_zero = has_zero || is_symbolic(target);
  // Without allowzero, a 0 means "as in the input".
  if (may_hold_zero && model.opset() >= 14) return model.node("Reshape", {x, model.sizes(target)}, {{"allowzero", 1}});
  for (int axis = 0; may_hold_zero && axis < shape.size(); ++axis) {
    if (axis < from.size() && always_equal(shape[axis], from[axis])) continue;
    const Condition has_entries = at_least(shape[axis], 1);
    if (is_proved(has_entries)) continue;
    // The general form copies the tensor twice, which an empty input is not worth.
    const auto reason = [] { return "a reshape at opset 13, which cannot make an empty axis"; };
    if (!is_product_of_symbols(shape[axis]) || !record_if_true(has_entries, ConditionKind::Guard, reason))
      return reshape_without_zeros(model, x, type);
  }
  return model.node("Reshape", {x, model.sizes(target)});
}

Names lower(ViewOp op, const OpLowering& call) {
  ModelBuilder& model = call.model;
  const Name& x = call.in[0];
  const Shape &from = call.input().shape, &to = call.output().shape;
  const bool same_shape = always_equal(from, to);
  switch (op) {
    case ViewOp::Identity:
    case ViewOp::Detach:
    case ViewOp::Assigned:
    case ViewOp::Contiguous: return {x};
    case ViewOp::Cast: return {model.cast(x, call.output().dtype)};
    case ViewOp::Reshape: return {same_shape ? x : reshape(model, x, call.output(), from)};
    case ViewOp::Permute: {
      const Ints order = to_ints(call.get<AxisList>().axes);
      return {std::is_sorted(order.begin(), order.end()) ? x : call.direct("Transpose", {{"perm", order}})};
    }
    case ViewOp::Expand:
      // ONNX Runtime's optimizer takes an Expand from 1 to 0 for one that changes nothing.
      if (!same_shape && !from.empty() && is_always_empty(to)) return {filled(model, to, 0, call.output().dtype)};
      return {same_shape ? x : model.node("Expand", {x, model.sizes(to)})};
    case ViewOp::Slice: return {slice(call)};
  }
  unknown_op();
}

}  // namespace gradcast::detail::onnx
