#include "stand_in_types.h"

#include "autograd/rules.h"
#include "kernels/dispatch.h"

namespace gradcast::detail::onnx {
namespace {

Names lower_by_family(const OpLowering& call) {
  return visit_family(call.op.kind, [&](auto op) { return lower(op, call); });
}

bool only_moves_elements(OpKind kind) {
  return is_view_op(kind) || kind == OpKind::Gather || kind == OpKind::Scatter || kind == OpKind::IndexSelect ||
         kind == OpKind::Concat;
}

bool ranks_elements(OpKind kind) {
  return kind == OpKind::Max || kind == OpKind::Min || kind == OpKind::ArgMax || kind == OpKind::ArgMin ||
         kind == OpKind::ArgSort;
}

// An int64 has the same bits. With the top one flipped, it has the same order too.
Names lower_uint64_as_int64(const OpLowering& call) {
  ModelBuilder& model = call.model;
  const auto in_order = [&](const Name& x) {
    return ranks_elements(call.op.kind) ? model.node("Add", {x, model.scalar(0x1p63, uint64)}) : x;
  };
  OpLowering with_sign = call;
  for (int i = 0; i < std::ssize(call.in); ++i) {
    if (call.input(i).dtype == uint64) with_sign.in[i] = model.cast(in_order(call.in[i]), int64);
  }
  const Name result = lower_by_family(with_sign)[0];
  return {call.output().dtype == uint64 ? in_order(model.cast(result, uint64)) : result};
}

}  // namespace

Names lower_in_supported_type(const OpLowering& call) {
  const OpKind kind = call.op.kind;
  const DType result = call.output().dtype;
  const DType dtype = kernel_dtype(kind, call.in.empty() ? result : call.input().dtype, result);
  if (working_type(dtype) != dtype && !only_moves_elements(kind)) return call.decomposed();
  if (dtype == uint64 && (ranks_elements(kind) || kind == OpKind::Neg || kind == OpKind::Pow || kind == OpKind::Where))
    return lower_uint64_as_int64(call);
  return lower_by_family(call);
}

}  // namespace gradcast::detail::onnx
