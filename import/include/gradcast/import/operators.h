#pragma once

#include <string>
#include <vector>

namespace gradcast {

/// The ONNX operators that a loaded model may have, in alphabetical order.
std::vector<std::string> importable_operators();

}  // namespace gradcast
