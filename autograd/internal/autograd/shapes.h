#pragma once

#include <gradcast/tensor.h>

// Shapes made from other shapes.
namespace gradcast::detail {

/// The axes from `begin` up to `end`.
Shape part_of(const Shape& shape, int begin, int end);
Shape joined(Shape front, const Shape& back);

inline Shape with_size(Shape shape, int axis, const Dim& size) {
  shape[axis] = size;
  return shape;
}

/// Every axis of a [batch, channels, ...] tensor but the channels.
Axes axes_but_channels(int rank);

/// The size as a number, for a choice that depends on it. This pins it.
int64_t pinned_size(const Dim& size, const char* op);

/// A vector shaped to broadcast along `axis` of a tensor with `rank` axes.
Tensor along_axis(const Tensor& values, int axis, int rank);

}  // namespace gradcast::detail
