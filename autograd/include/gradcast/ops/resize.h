#pragma once

#include <gradcast/tensor.h>

namespace gradcast {

/// `Linear` is bilinear for images and trilinear for volumes.
enum class Interpolation { Nearest, Linear };

/// Give `size` or `scale_factor`, with one entry or one per spatial axis.
struct InterpolateOptions {
  Shape size{};
  std::vector<double> scale_factor{};
  Interpolation mode = Interpolation::Nearest;
  bool align_corners = false;
};

/// Resizes the spatial axes of [batch, channels, ...].
GC_API Tensor interpolate(const Tensor& x, const InterpolateOptions& options);

}  // namespace gradcast
