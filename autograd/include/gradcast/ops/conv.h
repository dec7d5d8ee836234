#pragma once

#include <gradcast/ops/per_axis.h>
#include <gradcast/tensor.h>

/// @file
/// Inputs are [batch, channels, ...] or [channels, ...].

namespace gradcast {

/// As a convolution's padding: whatever keeps the size, at stride 1. An odd amount has its extra cell at the end.
inline constexpr int64_t same_padding = -1;

struct ConvOptions {
  PerAxis stride = 1;
  PerAxis padding = 0;
  PerAxis dilation = 1;
  int64_t groups = 1;
};

/// The weight is [out channels, in channels / groups, kernel...].
GC_API Tensor conv1d(const Tensor& x, const Tensor& weight, const Tensor& bias = {}, const ConvOptions& options = {});
GC_API Tensor conv2d(const Tensor& x, const Tensor& weight, const Tensor& bias = {}, const ConvOptions& options = {});
GC_API Tensor conv3d(const Tensor& x, const Tensor& weight, const Tensor& bias = {}, const ConvOptions& options = {});

struct ConvTransposeOptions {
  PerAxis stride = 1;
  PerAxis padding = 0;
  PerAxis output_padding = 0;  ///< Less than the stride.
  int64_t groups = 1;
  PerAxis dilation = 1;
};

/// The weight is [in channels, out channels / groups, kernel...].
GC_API Tensor conv_transpose1d(const Tensor& x, const Tensor& weight, const Tensor& bias = {},
                               const ConvTransposeOptions& options = {});
GC_API Tensor conv_transpose2d(const Tensor& x, const Tensor& weight, const Tensor& bias = {},
                               const ConvTransposeOptions& options = {});
GC_API Tensor conv_transpose3d(const Tensor& x, const Tensor& weight, const Tensor& bias = {},
                               const ConvTransposeOptions& options = {});

}  // namespace gradcast
