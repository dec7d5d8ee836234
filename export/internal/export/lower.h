#pragma once

#include <gradcast/nn/module.h>

#include "autograd/graph.h"
#include "export/onnx_model.h"

namespace gradcast::detail::onnx {

struct LowerOptions {
  int opset = 17;
  Names output_names{};       ///< One per output.
  NamedTensors slot_names{};  ///< Slots that are not listed get their own names, made unique.
};

/// The ONNX form of a graph whose sizes are settled.
Model lower(const Graph& graph, const LowerOptions& options);

}  // namespace gradcast::detail::onnx
