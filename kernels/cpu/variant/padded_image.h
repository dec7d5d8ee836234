#pragma once

#include "copy.h"
#include "geometry.h"
#include "simd.h"

namespace gradcast::detail::cpu {

/// A border of zeros around an image.
struct Padding {
  Triple begin{}, sizes{};  ///< `sizes` includes the border.
};

/// Serves the images of a batch one at a time, channels-last and padded, from a buffer that stays in cache.
template <class T>
class PaddedImage {
 public:
  PaddedImage(const View& images, const Padding& padding, Scratch& scratch) : images_(images) {
    const int rank = images.rank() - 2;
    const int64_t channels = images.sizes[1];
    const Triple strides{padding.sizes[1] * padding.sizes[2] * channels, padding.sizes[2] * channels, channels};
    interior_ = {nullptr, images.dtype, images.sizes, {0, 1}};
    interior_.sizes[0] = 1;
    for (int axis = 3 - rank; axis < 3; ++axis) interior_.strides.push_back(strides[axis]);
    if (padding.sizes == last_three(images.sizes, rank, 1) && has_strides(sliced(images, 0, 0, 1), interior_.strides)) {
      return;
    }
    buffer_ = scratch.take<T>(volume(padding.sizes) * channels);
    std::fill_n(buffer_, volume(padding.sizes) * channels, T(0));
    interior_.data = buffer_ + position(padding.begin, padding.sizes) * channels;
  }

  const T* get(int64_t index) {
    const View image = sliced(images_, 0, index, 1);
    if (buffer_ == nullptr) return image.as<T>();
    if (std::exchange(held_, index) != index) copy(interior_, image);
    return buffer_;
  }

 private:
  const View& images_;
  View interior_;
  T* buffer_ = nullptr;
  int64_t held_ = -1;
};

inline Padding window_padding(const Geometry& geometry) {
  Padding padding{geometry.pad_begin, {}};
  for (int axis = 0; axis < 3; ++axis) {
    padding.sizes[axis] = geometry.pad_begin[axis] + geometry.in[axis] + geometry.pad_end[axis];
  }
  return padding;
}

}  // namespace gradcast::detail::cpu
