#pragma once

#include <cstddef>
#include <cstdint>

namespace shim {

/// The calls so far.
struct Counters {
  int64_t launches = 0;  ///< Of kernels and cuBLAS products, outside graphs.
  int64_t graph_launches = 0;
  int64_t copies_to_host = 0;
  int64_t waits = 0;  ///< For a whole stream or device.
  int64_t allocations = 0;
};

struct Controls {
  Counters counters;
  size_t capacity = size_t{2} << 30;  ///< Of each device.
  size_t allocated[2]{};              ///< On each device.
  bool has_driver = true;
};

}  // namespace shim

/// Tests find this in the module. Use it only while no other thread calls CUDA.
extern "C" [[gnu::visibility("default")]] shim::Controls* gradcast_cuda_shim();
