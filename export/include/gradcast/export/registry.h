#pragma once

#include <gradcast/api.h>

#include <string>
#include <vector>

namespace gradcast {

/// How one of the engine's ops is written. Every op exports at every opset; functions that are not listed are made of
/// the ones that are.
struct OpInfo {
  std::string name;
  /// The ONNX operator at the heart of it; empty if it is always written as simpler ops, or needs no node.
  std::string onnx_operator;
  int first_opset;  ///< Before this one, simpler ops take the operator's place.
  bool float64_runs_in_onnx_runtime;
};

GC_API std::vector<OpInfo> op_registry();

/// The same as a Markdown table.
GC_API std::string op_registry_table();

}  // namespace gradcast
