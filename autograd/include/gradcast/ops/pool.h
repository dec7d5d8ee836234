#pragma once

#include <gradcast/ops/per_axis.h>
#include <gradcast/tensor.h>

/// @file
/// Inputs are [batch, channels, ...] or [channels, ...].

namespace gradcast {

struct MaxPoolOptions {
  PerAxis stride{};  ///< By default, the kernel size.
  PerAxis padding = 0;
  PerAxis dilation = 1;
  bool ceil_mode = false;  ///< Keeps a last window that overhangs the end.
};

struct AvgPoolOptions {
  PerAxis stride{};  ///< By default, the kernel size.
  PerAxis padding = 0;
  bool ceil_mode = false;
  bool count_include_pad = true;
};

GC_API Tensor max_pool1d(const Tensor& x, const PerAxis& kernel_size, const MaxPoolOptions& options = {});
GC_API Tensor max_pool2d(const Tensor& x, const PerAxis& kernel_size, const MaxPoolOptions& options = {});
GC_API Tensor max_pool3d(const Tensor& x, const PerAxis& kernel_size, const MaxPoolOptions& options = {});
GC_API Tensor avg_pool1d(const Tensor& x, const PerAxis& kernel_size, const AvgPoolOptions& options = {});
GC_API Tensor avg_pool2d(const Tensor& x, const PerAxis& kernel_size, const AvgPoolOptions& options = {});
GC_API Tensor avg_pool3d(const Tensor& x, const PerAxis& kernel_size, const AvgPoolOptions& options = {});

/// The adaptive pools choose windows that cover the input as evenly as they can, whatever its size.
GC_API Tensor adaptive_avg_pool1d(const Tensor& x, const PerAxis& output_size);
GC_API Tensor adaptive_avg_pool2d(const Tensor& x, const PerAxis& output_size);
GC_API Tensor adaptive_avg_pool3d(const Tensor& x, const PerAxis& output_size);
GC_API Tensor adaptive_max_pool1d(const Tensor& x, const PerAxis& output_size);
GC_API Tensor adaptive_max_pool2d(const Tensor& x, const PerAxis& output_size);
GC_API Tensor adaptive_max_pool3d(const Tensor& x, const PerAxis& output_size);

}  // namespace gradcast
