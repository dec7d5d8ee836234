#pragma once

#include <gradcast/api.h>

#include <string>
#include <vector>

namespace gradcast {

/// The ONNX operators that a loaded model may have, in alphabetical order.
GC_API std::vector<std::string> importable_operators();

}  // namespace gradcast
