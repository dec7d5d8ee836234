#pragma once

#include <cuda_runtime.h>

#include <array>

namespace gradcast::detail::gpu {

/// Copies from the host while earlier work still runs. The destination may be in use until that work is done, so the
/// bytes go through pinned memory to a buffer on the device, on a stream of their own, and from there in their turn.
class Uploader {
 public:
  explicit Uploader(cudaStream_t work) : work_(work) {}

  void upload(void* to, const void* host, size_t bytes);

 private:
  struct Lane {
    void *pinned = nullptr, *staged = nullptr;
    cudaEvent_t arrived = nullptr, consumed = nullptr;
  };

  Lane& next_lane();

  cudaStream_t work_, transfers_ = nullptr;
  std::array<Lane, 8> lanes_{};
  size_t next_ = 0;
};

}  // namespace gradcast::detail::gpu
