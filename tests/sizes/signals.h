#pragma once

#include <gradcast/export.h>
#include <gradcast/import.h>

#include "testing.h"

namespace testing {

/// 1, 2, 3 and so on, in the shape [1, 1, length].
inline Tensor counting(int64_t length) { return (arange(length, float32) + 1).reshape({1, 1, length}); }

inline Tensor signal_of(const std::vector<float>& values) { return tensor(values, {1, 1, values.size()}); }

/// The file's guards, or nothing.
inline std::string guards_of(const OnnxModel& file) { return summarize(file).metadata[guards_key]; }

}  // namespace testing
