#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>

// What device code may use. One thread runs at a time, until it ends or waits for others.
#define __host__
#define __device__
#define __global__
#define __grid_constant__
#define __launch_bounds__(...)
#define __forceinline__ inline

// AddressSanitizer guards the ends of static arrays. Thread-local ones lie together, and so can be filled with garbage.
#ifdef __SANITIZE_ADDRESS__
#define __shared__ static
#else
#define __shared__             \
  ::shim::use_shared_memory(); \
  static thread_local
#endif

struct uint3 {
  unsigned x, y, z;
};

struct dim3 {
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  unsigned x, y, z;
};

inline uint3 threadIdx, blockIdx;
inline dim3 blockDim, gridDim;

namespace shim {

// Threads that meet must do so at the same `line`.
void use_shared_memory();
void wait_for_block(int line);
void wait_for_warp(unsigned mask, int line);
uint64_t exchange_in_warp(unsigned mask, uint64_t bits, int source_lane, int line);

inline int lane() {
  return static_cast<int>((threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % 32);
}

/// CUDA has no overloads for types narrower than int.
template <class T>
auto shuffle(unsigned mask, T value, int source_lane, int line) {
  static_assert(std::is_arithmetic_v<T>);
  auto promoted = +value;
  uint64_t bits = 0;
  std::memcpy(&bits, &promoted, sizeof(promoted));
  bits = exchange_in_warp(mask, bits, source_lane, line);
  std::memcpy(&promoted, &bits, sizeof(promoted));
  return promoted;
}

template <class T, class... Allowed>
concept OneOf = (std::is_same_v<T, Allowed> || ...);

template <class T>
T replace(T* address, T value) {
  const T old = *address;
  *address = value;
  return old;
}

}  // namespace shim

inline void __syncthreads(int line = __builtin_LINE()) { shim::wait_for_block(line); }
inline void __syncwarp(unsigned mask = ~0U, int line = __builtin_LINE()) { shim::wait_for_warp(mask, line); }
inline void __threadfence() {}

template <class T>
auto __shfl_sync(unsigned mask, T value, int source, int width = 32, int line = __builtin_LINE()) {
  return shim::shuffle(mask, value, shim::lane() / width * width + (source & (width - 1)), line);
}

template <class T>
auto __shfl_xor_sync(unsigned mask, T value, int lane_mask, int width = 32, int line = __builtin_LINE()) {
  const int lane = shim::lane(), source = lane ^ lane_mask;
  return shim::shuffle(mask, value, source / width > lane / width ? lane : source, line);
}

template <class T>
auto __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = 32, int line = __builtin_LINE()) {
  const int lane = shim::lane(), source = lane + static_cast<int>(delta);
  return shim::shuffle(mask, value, source / width > lane / width ? lane : source, line);
}

template <shim::OneOf<int, unsigned, unsigned long long, float, double> T>
T atomicAdd(T* address, std::type_identity_t<T> value) {
  using Wrapping = std::conditional_t<std::is_same_v<T, int>, unsigned, T>;
  return shim::replace(address, static_cast<T>(static_cast<Wrapping>(*address) + static_cast<Wrapping>(value)));
}

template <shim::OneOf<int, unsigned, unsigned long long> T>
T atomicCAS(T* address, std::type_identity_t<T> expected, std::type_identity_t<T> value) {
  return shim::replace(address, *address == expected ? value : *address);
}

template <shim::OneOf<int, unsigned, long long, unsigned long long> T>
T atomicMax(T* address, std::type_identity_t<T> value) {
  return shim::replace(address, std::max(*address, value));
}

template <shim::OneOf<int, unsigned, long long, unsigned long long> T>
T atomicMin(T* address, std::type_identity_t<T> value) {
  return shim::replace(address, std::min(*address, value));
}
