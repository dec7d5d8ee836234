#pragma once

#include "cuda_runtime.h"

namespace shim {

/// Runs `body` in each thread, block by block. Gives null, or the rule that the threads broke.
const char* run_grid(dim3 grid, dim3 block, const std::function<void()>& body);

}  // namespace shim
