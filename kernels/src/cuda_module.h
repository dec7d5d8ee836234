#pragma once

#include "kernels/backend.h"

namespace gradcast::detail {

/// What the CUDA module offers the library that opens it.
class CudaModule {
 public:
  /// Fails, with the cause, if there is no driver or no GPU.
  virtual int device_count() = 0;
  virtual Backend& backend(int index) = 0;
  virtual void allow_tf32(bool allowed) = 0;

 protected:
  ~CudaModule() = default;
};

}  // namespace gradcast::detail

/// The module's only visible symbol. The two sides share C++ types, so it gives null for any version but its own.
extern "C" [[gnu::visibility("default")]] gradcast::detail::CudaModule* gradcast_cuda_module(const char* version);
