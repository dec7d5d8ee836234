#include "op_lowering.h"

namespace gradcast::detail::onnx {

Names lower(IndexOp op, const OpLowering& call) {
  const Attribute axis{"axis", call.get<AlongAxis>().axis};
  switch (op) {
    case IndexOp::Gather: return {call.direct("GatherElements", {axis})};
    case IndexOp::ScatterAdd: return {call.direct("ScatterElements", {axis, {"reduction", "add"}})};
    case IndexOp::IndexSelect: return {call.direct("Gather", {axis})};
    case IndexOp::SliceGrad:
    case IndexOp::IndexAdd: return call.decomposed();
  }
  unknown_op();
}

}  // namespace gradcast::detail::onnx
