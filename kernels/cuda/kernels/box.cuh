#pragma once

#include <array>

#include "launch.cuh"

// Index arithmetic without division, for which a GPU has no instruction.
namespace gradcast::detail::gpu {

inline int as_int(int64_t size) {
  if (size > INT32_MAX) fail("cuda: found a size of ", size, ", expected at most ", INT32_MAX);
  return static_cast<int>(size);
}

/// Divides by multiplying (Granlund and Montgomery, 1994).
class Divisor {
 public:
  explicit Divisor(int64_t value = 1) : value_(as_int(std::max<int64_t>(value, 1))) {
    while ((int64_t{1} << shift_) < value_) ++shift_;
    factor_ = static_cast<uint32_t>((((uint64_t{1} << shift_) - value_) << 32) / value_ + 1);
  }

  __host__ __device__ int value() const { return value_; }

  /// `number` must not be negative.
  __device__ int quotient(int number) const {
    const auto bits = static_cast<uint32_t>(number);
    return static_cast<int>((static_cast<uint32_t>(uint64_t{bits} * factor_ >> 32) + bits) >> shift_);
  }

 private:
  int value_, shift_ = 0;
  uint32_t factor_;
};

/// Turns a row-major position in a box into an index along each axis.
template <int Rank>
class Box {
 public:
  explicit Box(const std::array<int64_t, Rank>& sizes) {
    for (int axis = 0; axis < Rank; ++axis) {
      sizes_[axis] = Divisor(sizes[axis]);
      count_ *= sizes[axis];
    }
  }

  int64_t count() const { return count_; }

  __device__ std::array<int, Rank> operator()(int64_t position) const {
    std::array<int, Rank> index{};
    if (position > INT32_MAX) {
      for (int axis = Rank - 1; axis >= 0; --axis) {
        index[axis] = static_cast<int>(position % sizes_[axis].value());
        position /= sizes_[axis].value();
      }
      return index;
    }
    index[0] = static_cast<int>(position);
    for (int axis = Rank - 1; axis > 0; --axis) {
      const int outer = sizes_[axis].quotient(index[0]);
      index[axis] = index[0] - outer * sizes_[axis].value();
      index[0] = outer;
    }
    return index;
  }

 private:
  Divisor sizes_[Rank];
  int64_t count_ = 1;
};

}  // namespace gradcast::detail::gpu
