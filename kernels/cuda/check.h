#pragma once

#include <cuda_runtime.h>

#include "kernels/message.h"

namespace gradcast::detail::gpu {

/// `action` completes "cuda: could not ...".
inline void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // So that the next check does not find it again.
  fail("cuda: could not ", action, ": ", cudaGetErrorString(status));
}

}  // namespace gradcast::detail::gpu
