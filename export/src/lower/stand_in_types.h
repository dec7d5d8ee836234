#pragma once

#include "op_lowering.h"

namespace gradcast::detail::onnx {

/// Lowers the op, in a type that stands in for its own where ONNX or ONNX Runtime lacks that one.
Names lower_in_supported_type(const OpLowering& call);

}  // namespace gradcast::detail::onnx
