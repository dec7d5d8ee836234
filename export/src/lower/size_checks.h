#pragma once

#include "op_lowering.h"

namespace gradcast::detail::onnx {

/// Makes the model fail, at a node whose name states the condition, at sizes where it would not compute what the
/// program does. One of `outputs` may be replaced. Returns the guards, one to a line.
std::string add_size_checks(ModelBuilder& model, const Graph& graph, Names& outputs);

}  // namespace gradcast::detail::onnx
