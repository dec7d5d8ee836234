#pragma once

#include <gradcast/nn/module.h>
#include <gradcast/ops/pool.h>

namespace gradcast::nn {

/// What the max and average pools have in common.
template <class Derived, class Options, Tensor (*pool)(const Tensor&, const PerAxis&, const Options&)>
struct Pool : Module<Derived> {
  explicit Pool(const PerAxis& kernel_size, const Options& options = {}) : kernel_size(kernel_size), options(options) {}
  Tensor forward(const Tensor& x) const { return pool(x, kernel_size, options); }

  PerAxis kernel_size;
  Options options;
};

/// What the adaptive pools have in common.
template <class Derived, Tensor (*pool)(const Tensor&, const PerAxis&)>
struct AdaptivePool : Module<Derived> {
  explicit AdaptivePool(const PerAxis& output_size) : output_size(output_size) {}
  Tensor forward(const Tensor& x) const { return pool(x, output_size); }

  PerAxis output_size;
};

// Types rather than aliases, so that a summary can name them.
// clang-format off
struct MaxPool1d : Pool<MaxPool1d, MaxPoolOptions, max_pool1d> { using Pool::Pool; };
struct MaxPool2d : Pool<MaxPool2d, MaxPoolOptions, max_pool2d> { using Pool::Pool; };
struct MaxPool3d : Pool<MaxPool3d, MaxPoolOptions, max_pool3d> { using Pool::Pool; };
struct AvgPool1d : Pool<AvgPool1d, AvgPoolOptions, avg_pool1d> { using Pool::Pool; };
struct AvgPool2d : Pool<AvgPool2d, AvgPoolOptions, avg_pool2d> { using Pool::Pool; };
struct AvgPool3d : Pool<AvgPool3d, AvgPoolOptions, avg_pool3d> { using Pool::Pool; };
struct AdaptiveMaxPool1d : AdaptivePool<AdaptiveMaxPool1d, adaptive_max_pool1d> { using AdaptivePool::AdaptivePool; };
struct AdaptiveMaxPool2d : AdaptivePool<AdaptiveMaxPool2d, adaptive_max_pool2d> { using AdaptivePool::AdaptivePool; };
struct AdaptiveMaxPool3d : AdaptivePool<AdaptiveMaxPool3d, adaptive_max_pool3d> { using AdaptivePool::AdaptivePool; };
struct AdaptiveAvgPool1d : AdaptivePool<AdaptiveAvgPool1d, adaptive_avg_pool1d> { using AdaptivePool::AdaptivePool; };
struct AdaptiveAvgPool2d : AdaptivePool<AdaptiveAvgPool2d, adaptive_avg_pool2d> { using AdaptivePool::AdaptivePool; };
struct AdaptiveAvgPool3d : AdaptivePool<AdaptiveAvgPool3d, adaptive_avg_pool3d> { using AdaptivePool::AdaptivePool; };
// clang-format on

}  // namespace gradcast::nn
