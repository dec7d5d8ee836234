#pragma once

#include "launch.cuh"

// Combining one number from each thread, in a fixed order. Blocks are one-dimensional and hold whole warps. `T` is a
// type that CUDA can shuffle: an integer of 32 or 64 bits, float or double.
namespace gradcast::detail::gpu {

inline constexpr unsigned all_lanes = 0xFFFFFFFF;

/// Each lane gets the result of its group of `lanes` neighbours, a power of two. The whole warp must call it.
template <class T, class Combine>
__device__ T warp_reduce(T x, const Combine& combine, int lanes = warp_lanes) {
  for (int distance = lanes / 2; distance > 0; distance /= 2) x = combine(x, __shfl_xor_sync(all_lanes, x, distance));
  return x;
}

/// Each thread gets the result. The whole block must call it, and may do so again at once.
template <class T, class Combine>
__device__ T block_reduce(T x, const Combine& combine) {
  __shared__ T of_warps[warp_lanes];
  x = warp_reduce(x, combine);
  if (threadIdx.x % warp_lanes == 0) of_warps[threadIdx.x / warp_lanes] = x;
  __syncthreads();
  x = of_warps[0];
  for (unsigned warp = 1; warp < blockDim.x / warp_lanes; ++warp) x = combine(x, of_warps[warp]);
  __syncthreads();
  return x;
}

struct Plus {
  template <class T>
  __device__ T operator()(T a, T b) const {
    return a + b;
  }
};

template <class T>
__device__ T warp_sum(T x) {
  return warp_reduce(x, Plus{});
}

template <class T>
__device__ T block_sum(T x) {
  return block_reduce(x, Plus{});
}

}  // namespace gradcast::detail::gpu
