#pragma once

#include <array>

#include "kernels/dispatch.h"
#include "launch.cuh"

// Finding elements in strided memory.
namespace gradcast::detail::gpu {

/// Turns a position in a box into an offset in each of `Count` arrays. Axes that continue each other in all of them are
/// merged, so dense arrays cost no division.
template <int Count>
class Offsets {
 public:
  using Each = std::array<int64_t, Count>;

  Offsets() = default;
  /// Positions count through the axes in `order`, outermost first; axes that it leaves out stay at 0.
  Offsets(const Sizes& sizes, const AxisOrder& order, const std::array<Sizes, Count>& strides) {
    for (int i = order.size() - 1; i >= 0; --i) {
      const int axis = order[i];
      count_ *= sizes[axis];
      if (sizes[axis] == 1) continue;
      bool continues = rank_ > 0;
      for (int k = 0; continues && k < Count; ++k)
        continues = strides[k][axis] == strides_[rank_ - 1][k] * sizes_[rank_ - 1];
      if (continues) {
        sizes_[rank_ - 1] *= sizes[axis];
        continue;
      }
      for (int k = 0; k < Count; ++k) strides_[rank_][k] = strides[k][axis];
      sizes_[rank_++] = sizes[axis];
    }
  }

  __host__ __device__ int64_t count() const { return count_; }

  // Dividing 64-bit numbers is several times slower on a GPU.
  __device__ Each operator()(int64_t position) const {
    return count_ <= UINT32_MAX ? split(static_cast<uint32_t>(position)) : split(position);
  }

 private:
  template <class Index>
  __device__ Each split(Index position) const {
    Each offsets{};
    // The constant bound lets this unroll, which keeps the arrays among the kernel's arguments.
    for (int axis = 0; axis < max_rank; ++axis) {
      if (axis >= rank_) break;
      const auto size = static_cast<Index>(sizes_[axis]);
      const Index outer = axis + 1 == rank_ ? 0 : position / size, index = position - outer * size;
      for (int k = 0; k < Count; ++k) offsets[k] += static_cast<int64_t>(index) * strides_[axis][k];
      position = outer;
    }
    return offsets;
  }

  int rank_ = 0;
  int64_t count_ = 1, sizes_[max_rank]{}, strides_[max_rank][Count]{};
};

/// Strides that make `Offsets` give the index along `axis`.
inline Sizes index_along(int axis, int rank) {
  Sizes strides = Sizes::filled(rank, 0);
  strides[axis] = 1;
  return strides;
}

/// Strides that stay at the start of `axis`.
inline Sizes ignoring_axis(Sizes strides, int axis) {
  strides[axis] = 0;
  return strides;
}

// In copy.cu.

/// Copies between two views of the same sizes and dtype.
void copy(const View& to, const View& from);

/// Sets a view without gaps to zero.
void zero(const View& dense);

/// The elements of `view` at the gapless `strides`: in place if they are there already, or else in scratch memory.
const void* arrange(const View& view, const Sizes& strides);

template <class T>
const T* row_major(const View& view) {
  return static_cast<const T*>(arrange(view, row_major_strides(view.sizes)));
}

template <class T>
const T* channels_last(const View& view) {
  return static_cast<const T*>(arrange(view, dense_strides(view.sizes, order_with_last(view.rank(), 1))));
}

/// `make(Type<T>{})` for the type of `dtype`, or no kernel where `Domain` lacks that type.
template <class Domain, class Make>
Kernel kernel_for(DType dtype, const Make& make) {
  return visit_dtype(dtype, [&]<class T>(Type<T> type) -> Kernel {
    if constexpr (Domain::template has<T>) {
      return make(type);
    } else {
      return {};
    }
  });
}

}  // namespace gradcast::detail::gpu
