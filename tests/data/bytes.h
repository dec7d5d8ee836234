#pragma once

#include "testing.h"

namespace testing {

inline Tensor tensor_of_bytes(const std::string& bytes) { return from_memory(bytes.data(), uint8, {bytes.size()}); }

}  // namespace testing
