#pragma once

#include "bits.cuh"

namespace gradcast::detail::gpu {

inline constexpr uint64_t key_of_nan = UINT64_MAX, key_of_zero = uint64_t{1} << 63;

template <class Float>
__device__ uint64_t float_key(Bits bits) {
  constexpr Bits sign = Bits{1} << (8 * sizeof(Float) - 1);
  if (math::is_nan(from_bits<Float>(bits))) return key_of_nan;
  return (bits & sign) != 0 ? key_of_zero - (bits ^ sign) : key_of_zero + bits;
}

/// A number that sorts as an element of a working type does. NaN is largest, and the two zeros are equal.
__device__ inline uint64_t sort_key(Bits bits, DType dtype) {
  if (dtype == DType::Float32) return float_key<float>(bits);
  if (dtype == DType::Float64) return float_key<double>(bits);
  if (dtype == DType::Int32) return bits ^ (Bits{1} << 31);
  return dtype == DType::Int64 ? bits ^ key_of_zero : bits;
}

/// An element of a line. No two are equal, so every sort of them is stable.
struct Keyed {
  __device__ bool operator<(const Keyed& other) const {
    return key < other.key || (key == other.key && position < other.position);
  }

  uint64_t key;
  int64_t position;
};

/// How many of these sorted entries come before `entry`.
__device__ inline int64_t count_before(const Keyed* sorted, int64_t count, const Keyed& entry) {
  int64_t low = 0;
  while (low < count) {
    const int64_t middle = (low + count) / 2;
    if (sorted[middle] < entry) {
      low = middle + 1;
    } else {
      count = middle;
    }
  }
  return low;
}

/// The lines of `x` along `axis`, each sorted, one after another in scratch memory. `x` has elements.
const Keyed* sort_lines(const View& x, int axis, bool descending);

}  // namespace gradcast::detail::gpu
