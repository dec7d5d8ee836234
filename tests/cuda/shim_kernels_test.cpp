#include <array>
#include <set>

#include "shim_fixture.h"

using namespace testing;

TEST_CASE_FIXTURE(OnShim, "every thread of every block runs once, in varying orders") {
  std::set<std::vector<float>> orders;
  for (int i = 0; i < 20; ++i) {
    write(std::vector<float>(count));
    run({2, 1, 3}, {5, 2, 4}, [out = data] {
      const unsigned block = blockIdx.x + 2 * blockIdx.z, thread = threadIdx.x + 5 * (threadIdx.y + 2 * threadIdx.z);
      out[1 + block * 40 + thread] = atomicAdd(out, 1);
    });
    const std::vector<float> order = read(240, 1);
    CHECK(std::set(order.begin(), order.end()).size() == 240);
    orders.insert(order);
  }
  CHECK(orders.size() == 4);
}

TEST_CASE_FIXTURE(OnShim, "shuffles and barriers give a block's sum, and a missing barrier shows") {
  for (int i = 0; i < 16; ++i) {
    const bool waits = i % 2 == 0;
    run(2, 128, [out = data, waits] {
      __shared__ float sums[4];
      auto value = static_cast<float>(threadIdx.x + blockIdx.x);
      for (int step = 16; step > 0; step /= 2) value += __shfl_down_sync(~0U, value, step);
      if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = value;
      if (waits) __syncthreads();
      out[blockIdx.x * 128 + threadIdx.x] = sums[0] + sums[1] + sums[2] + sums[3];
    });
    std::vector<float> expected(128, 8128);
    expected.resize(256, 8256);
    CHECK((read(count) == expected) == waits);
  }
}

TEST_CASE_FIXTURE(OnShim, "shuffles take the lanes that CUDA documents") {
  run(1, 32, [out = data] {
    const auto lane = static_cast<float>(threadIdx.x);
    out[threadIdx.x] = __shfl_sync(~0U, lane, 35);
    out[32 + threadIdx.x] = __shfl_xor_sync(~0U, lane, 5);
    out[64 + threadIdx.x] = __shfl_down_sync(~0U, lane, 3, 8);
  });
  const std::vector<float> found = read(96);
  for (int lane = 0; lane < 32; ++lane) {
    CHECK(found[lane] == 3);
    CHECK(found[32 + lane] == (lane ^ 5));
    CHECK(found[64 + lane] == (lane % 8 < 5 ? lane + 3 : lane));
  }
}

TEST_CASE_FIXTURE(OnShim, "threads that do not all meet are an error, but those that have ended need not") {
  const auto two_barriers = [] {
    if (threadIdx.x < 32) return __syncthreads();
    __syncthreads();
  };
  CHECK(run(1, 64, two_barriers) == cudaErrorLaunchFailure);
  CHECK(run(1, 32, [] { threadIdx.x == 5 ? __syncthreads() : __syncwarp(); }) == cudaErrorLaunchFailure);
  CHECK(run(1, 32, [] { threadIdx.x == 5 ? 0 : __shfl_sync(~0U, 1, 0); }) == cudaErrorLaunchFailure);
  CHECK(run(1, 48, [] { __shfl_sync(~0U, 1, 0); }) == cudaErrorLaunchFailure);
  CHECK(run(1, 32, [] { __shfl_sync(0xFFFF, 1, 0); }) == cudaErrorLaunchFailure);
  CHECK(run(3, 1024, [] {
          if (threadIdx.x % 3 == 0) __syncthreads();
        }) == cudaSuccess);
}

TEST_CASE_FIXTURE(OnShim, "a launch keeps to CUDA's limits") {
  for (const dim3 grid : {dim3(0), dim3(1, 0), dim3(1U << 31), dim3(1, 65536), dim3(1, 1, 65536)})
    CHECK(launch(grid, 1, [] {}) == cudaErrorInvalidConfiguration);
  for (const dim3 block : {dim3(0), dim3(1025), dim3(33, 32), dim3(1, 1, 65)})
    CHECK(launch(1, block, [] {}) == cudaErrorInvalidConfiguration);
  CHECK(launch(1, 1, [large = std::array<char, 4097>{}] { (void)large; }) == cudaErrorInvalidValue);
  CHECK(cudaGetLastError() == cudaErrorInvalidValue);
  CHECK(cudaGetLastError() == cudaSuccess);
}

#ifdef __SANITIZE_ADDRESS__
TEST_CASE_FIXTURE(OnShim, "a kernel cannot go past what is in use") {
  const auto touches = [&](int index) { return !is_fatal([&] { run(1, 1, [at = data + index] { *at = 0; }); }); };
  CHECK(touches(count - 1));
  CHECK(!touches(count));
  CHECK(!touches(-1));
  shim::mark_fresh(stream, data, 3 * sizeof(float), count * sizeof(float));
  CHECK(touches(2));
  CHECK(!touches(3));
}
#else
TEST_CASE_FIXTURE(OnShim, "shared memory starts as garbage in each block") {
  write({0, 0});
  run(2, 1, [out = data] {
    __shared__ float value[1];
    out[blockIdx.x] = value[0];
    value[0] = 1;
  });
  for (const float value : read(2)) CHECK(std::isnan(value));
}
#endif

TEST_CASE_FIXTURE(OnShim, "addresses of the host and of another device are told apart") {
  CHECK(shim::check_address(data) == cudaSuccess);
  CHECK(shim::check_address(&stream) == cudaErrorIllegalAddress);
  cudaSetDevice(1);
  CHECK(shim::check_address(data) == cudaErrorIllegalAddress);
  CHECK(is_fatal([&] { OnShim().run(1, 1, [at = data] { *at = 0; }); }));
  cudaSetDevice(0);
}
