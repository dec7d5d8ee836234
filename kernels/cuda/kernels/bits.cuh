#pragma once

#include <bit>

#include "functors.h"
#include "layout.cuh"

// Elements whose type is known only at run time, so that one kernel serves every type. All threads take the same
// branches, which costs little next to reading memory.
namespace gradcast::detail::gpu {

/// An element's bytes, and zeros above them.
using Bits = uint64_t;

template <class T>
using UnsignedLike = std::conditional_t<
    sizeof(T) == 1, uint8_t,
    std::conditional_t<sizeof(T) == 2, uint16_t, std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>>;

template <class T>
__device__ T from_bits(Bits bits) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(bits);
  } else {
    return std::bit_cast<T>(static_cast<UnsignedLike<T>>(bits));
  }
}

template <class T>
__device__ Bits to_bits(T value) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<UnsignedLike<T>>(value);
  } else {
    return std::bit_cast<UnsignedLike<T>>(value);
  }
}

/// The memory of a view.
class Elements {
 public:
  Elements() = default;
  explicit Elements(const View& view) : data_(view.data), bytes_(static_cast<int>(element_size(view.dtype))) {}

  __host__ __device__ bool exists() const { return data_ != nullptr; }

  __device__ Bits operator[](int64_t offset) const {
    if (bytes_ == 4) return at<uint32_t>(offset);
    if (bytes_ == 8) return at<uint64_t>(offset);
    return bytes_ == 1 ? at<uint8_t>(offset) : at<uint16_t>(offset);
  }

  __device__ void set(int64_t offset, Bits bits) const {
    if (bytes_ == 4) {
      at<uint32_t>(offset) = static_cast<uint32_t>(bits);
    } else if (bytes_ == 8) {
      at<uint64_t>(offset) = bits;
    } else if (bytes_ == 1) {
      at<uint8_t>(offset) = static_cast<uint8_t>(bits);
    } else {
      at<uint16_t>(offset) = static_cast<uint16_t>(bits);
    }
  }

 private:
  template <class Word>
  __device__ Word& at(int64_t offset) const {
    return static_cast<Word*>(data_)[offset];
  }

  void* data_ = nullptr;
  int bytes_ = 0;
};

/// `visit_dtype` for device code.
template <class Use>
__device__ __forceinline__ Bits with_type(DType dtype, const Use& use) {
  switch (dtype) { GC_USE_EACH_TYPE(use) }
  return 0;
}

template <class Domain>
bool is_in(DType dtype) {
  return visit_dtype(dtype, []<class T>(Type<T>) { return Domain::template has<T>; });
}

}  // namespace gradcast::detail::gpu
