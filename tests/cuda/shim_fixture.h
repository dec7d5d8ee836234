#pragma once

#include <doctest/doctest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <vector>

#include "shim/cublas_v2.h"

namespace testing {

template <class Body>
__global__ void run_in_shim(Body body) {
  body();
}

/// A stream and some device memory, for tests of the shim itself.
struct OnShim {
  static constexpr int count = 256;

  OnShim() {
    REQUIRE(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess);
    REQUIRE(cudaMalloc(reinterpret_cast<void**>(&data), count * sizeof(float)) == cudaSuccess);
  }

  template <class Body>
  cudaError_t launch(dim3 grid, dim3 block, const Body& body) const {
    const cudaLaunchConfig_t config{grid, block, 0, stream};
    return cudaLaunchKernelEx(&config, run_in_shim<Body>, body);
  }

  template <class Body>
  cudaError_t run(dim3 grid, dim3 block, const Body& body) const {
    REQUIRE(launch(grid, block, body) == cudaSuccess);
    return cudaStreamSynchronize(stream);
  }

  void write(const std::vector<float>& values) const {
    REQUIRE(cudaMemcpyAsync(data, values.data(), values.size() * sizeof(float), cudaMemcpyHostToDevice, stream) == 0);
  }

  std::vector<float> read(size_t wanted, size_t first = 0) const {
    std::vector<float> values(wanted);
    REQUIRE(cudaMemcpyAsync(values.data(), data + first, wanted * sizeof(float), cudaMemcpyDeviceToHost, stream) == 0);
    REQUIRE(cudaStreamSynchronize(stream) == cudaSuccess);
    return values;
  }

  cudaStream_t stream = nullptr;
  float* data = nullptr;
};

/// Whether `work` ends a copy of this process.
inline bool is_fatal(const std::function<void()>& work) {
  const pid_t child = fork();
  if (child == 0) {
    // Without doctest's and the sanitizers' reports.
    std::signal(SIGSEGV, [](int) { _exit(1); });
    close(STDERR_FILENO);
    work();
    _exit(0);
  }
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child);
  return status != 0;
}

}  // namespace testing
