#include "shim/controls.h"
#include "shim_fixture.h"

using namespace testing;
using Floats = std::vector<float>;

namespace {

/// Captures `calls`, and gives the graph or null.
cudaGraph_t captured(cudaStream_t stream, const std::function<void()>& calls) {
  REQUIRE(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal) == cudaSuccess);
  calls();
  cudaGraph_t graph = nullptr;
  const cudaError_t status = cudaStreamEndCapture(stream, &graph);
  CHECK(status == (graph == nullptr ? cudaErrorStreamCaptureInvalidated : cudaSuccess));
  return graph;
}

}  // namespace

TEST_CASE_FIXTURE(OnShim, "device memory starts as garbage, is limited, and is closed to the host") {
  CHECK(std::isnan(read(1)[0]));
  CHECK(is_fatal([&] { *static_cast<volatile float*>(data) = 1; }));
  CHECK(!is_fatal([&] { read(1); }));
  void* more = nullptr;
  CHECK(cudaMalloc(&more, gradcast_cuda_shim()->capacity) == cudaErrorMemoryAllocation);
  CHECK(cudaFree(data + 1) == cudaErrorInvalidValue);
  CHECK(cudaFree(data) == cudaSuccess);
  CHECK(cudaMemsetAsync(data, 0, 4, stream) == cudaErrorInvalidValue);
}

TEST_CASE_FIXTURE(OnShim, "a copy must have its direction, its bounds and its device right") {
  Floats host(count + 1);
  CHECK(cudaMemcpyAsync(data, host.data(), 4, cudaMemcpyDeviceToDevice, stream) == cudaErrorInvalidValue);
  CHECK(cudaMemcpyAsync(data, data + 1, 4, cudaMemcpyHostToDevice, stream) == cudaErrorInvalidValue);
  CHECK(cudaMemcpyAsync(data, data + 1, 8, cudaMemcpyDeviceToDevice, stream) == cudaErrorInvalidValue);
  CHECK(cudaMemcpyAsync(host.data(), data, 4 * host.size(), cudaMemcpyDeviceToHost, stream) == cudaErrorInvalidValue);
  CHECK(cudaSetDevice(2) == cudaErrorInvalidDevice);
  cudaSetDevice(1);
  CHECK(launch(1, 1, [] {}) == cudaErrorInvalidResourceHandle);
  cudaSetDevice(0);
}

TEST_CASE_FIXTURE(OnShim, "pinned memory is read late, and streams are ordered only by events") {
  const OnShim other;
  float* pinned = nullptr;
  cudaEvent_t copied = nullptr;
  cudaMallocHost(reinterpret_cast<void**>(&pinned), sizeof(float));
  cudaEventCreateWithFlags(&copied, cudaEventDisableTiming);
  write({0});
  *pinned = 1;
  cudaMemcpyAsync(data, pinned, sizeof(float), cudaMemcpyHostToDevice, other.stream);
  cudaEventRecord(copied, other.stream);
  *pinned = 2;
  CHECK(read(1)[0] == 0);
  cudaStreamWaitEvent(stream, copied);
  CHECK(read(1)[0] == 2);
}

TEST_CASE_FIXTURE(OnShim, "a graph runs only when launched, with the arguments that it captured") {
  write({0});
  float step = 3;
  cudaGraph_t graph = captured(stream, [&] { launch(1, 1, [out = data, step] { *out += step; }); });
  step = 100;
  cudaGraphExec_t executable = nullptr;
  REQUIRE(cudaGraphInstantiateWithFlags(&executable, graph) == cudaSuccess);
  cudaGraphDestroy(graph);
  CHECK(read(1)[0] == 0);
  for (int i = 0; i < 2; ++i) cudaGraphLaunch(executable, stream);
  cudaGraphExecDestroy(executable);
  CHECK(read(1)[0] == 6);
}

TEST_CASE_FIXTURE(OnShim, "what is not allowed during a capture invalidates it") {
  cudaEvent_t outside = nullptr;
  cudaEventCreateWithFlags(&outside, cudaEventDisableTiming);
  cudaEventRecord(outside, stream);
  cublasHandle_t handle = nullptr, another = nullptr;
  cublasCreate(&handle);
  cublasSetStream(handle, stream);
  void* more = nullptr;
  const float one = 1;
  const std::function<int()> calls[] = {
      [&] { return cudaStreamSynchronize(stream); },
      [&] { return cudaEventSynchronize(outside); },
      [&] { return cudaStreamWaitEvent(stream, outside); },
      [&] { return cudaMalloc(&more, 4); },
      [&] { return cudaMallocHost(&more, 4); },
      [&] { return cudaFree(data); },
      [&] { return cudaMemcpyAsync(data, &one, 4, cudaMemcpyHostToDevice, stream); },
      [&] { return launch(0, 1, [] {}); },
      [&] { return cublasCreate(&another); },
      [&] { return cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, &one, data, 1, data, 1, &one, data + 1, 1); },
  };
  for (const auto& call : calls) {
    CAPTURE(&call - calls);
    const auto calls_then_launches = [&] {
      CHECK(call() != 0);
      CHECK(launch(1, 1, [] {}) == cudaErrorStreamCaptureInvalidated);
    };
    CHECK(captured(stream, calls_then_launches) == nullptr);
  }
}

TEST_CASE_FIXTURE(OnShim, "cuBLAS is column-major, ignores the result when beta is 0, and checks its arguments") {
  cublasHandle_t handle = nullptr;
  cublasCreate(&handle);
  cublasSetStream(handle, stream);
  CHECK(cublasSetWorkspace(handle, data + 1, 256) == CUBLAS_STATUS_INVALID_VALUE);
  write({1, 2, 3, 4, 5, 6, 1 + 0x1p-12, 10, 100});
  const float one = 1, zero = 0;
  float *b = data + 6, *c = data + 16;
  const auto product = [&](cublasOperation_t op, const float* a, int lda, long long stride_c = 2, int matrices = 1) {
    return cublasSgemmStridedBatched(handle, op, CUBLAS_OP_N, 2, 1, 3, &one, a, lda, 0, b, 3, 0, &zero, c, 2, stride_c,
                                     matrices);
  };
  product(CUBLAS_OP_N, data, 2);
  CHECK((read(2, 16) == Floats{531 + 0x1p-12, 642 + 0x1p-11}));
  cublasSetMathMode(handle, CUBLAS_TF32_TENSOR_OP_MATH);
  product(CUBLAS_OP_T, data, 3, 2, 2);
  CHECK((read(4, 16) == Floats{321, 654, 321, 654}));

  CHECK(product(CUBLAS_OP_N, data, 1) == CUBLAS_STATUS_INVALID_VALUE);
  CHECK(product(CUBLAS_OP_T, data, 2) == CUBLAS_STATUS_INVALID_VALUE);
  CHECK(product(CUBLAS_OP_N, data, 2, 1, 2) == CUBLAS_STATUS_INVALID_VALUE);
  CHECK(product(CUBLAS_OP_N, data, count / 2) == CUBLAS_STATUS_EXECUTION_FAILED);
  CHECK(product(CUBLAS_OP_N, &one, 2) == CUBLAS_STATUS_EXECUTION_FAILED);
}
