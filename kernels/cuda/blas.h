#pragma once

#include <cublas_v2.h>

#include "pool.h"

namespace gradcast::detail::gpu {

/// cuBLAS, set to the stream and the precision. Valid only during `Kernel::run`.
cublasHandle_t blas();

/// `action` completes "cuda: cuBLAS could not ...".
void check(cublasStatus_t status, const char* action);

/// A handle with working memory of its own, so that it allocates nothing while a graph is captured.
cublasHandle_t new_blas(cudaStream_t stream, Pool& pool);

}  // namespace gradcast::detail::gpu
