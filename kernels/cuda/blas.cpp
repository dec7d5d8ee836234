#include "blas.h"

#include "check.h"

namespace gradcast::detail::gpu {

void check(cublasStatus_t status, const char* action) {
  if (status != CUBLAS_STATUS_SUCCESS) fail("cuda: cuBLAS could not ", action, ": ", cublasGetStatusString(status));
}

cublasHandle_t new_blas(cudaStream_t stream, Pool& pool) {
  constexpr size_t workspace_bytes = size_t{32} << 20;  // What NVIDIA recommends from sm_90 on.
  void* workspace = pool.allocate(workspace_bytes);
  cublasHandle_t handle = nullptr;
  const cublasStatus_t status = cublasCreate(&handle);
  if (status != CUBLAS_STATUS_SUCCESS) pool.release(workspace, workspace_bytes);
  check(status, "start");
  check(cublasSetStream(handle, stream), "take the stream");  // This resets the workspace, so it comes first.
  check(cublasSetWorkspace(handle, workspace, workspace_bytes), "take its workspace");
  return handle;
}

}  // namespace gradcast::detail::gpu
