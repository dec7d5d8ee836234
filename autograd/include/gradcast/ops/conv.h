#pragma once

#include <gradcast/ops/per_axis.h>
#include <gradcast/tensor.h>

// Inputs are [batch, channels, ...] or [channels, ...].
namespace gradcast {

struct ConvOptions {
  PerAxis stride = 1;
  PerAxis padding = 0;
  PerAxis dilation = 1;
  int64_t groups = 1;
};

/// The weight is [out channels, in channels / groups, kernel...].
Tensor conv1d(const Tensor& x, const Tensor& weight, const Tensor& bias = {}, const ConvOptions& options = {});
Tensor conv2d(const Tensor& x, const Tensor& weight, const Tensor& bias = {}, const ConvOptions& options = {});

}  // namespace gradcast
