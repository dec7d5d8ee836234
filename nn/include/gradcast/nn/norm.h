#pragma once

#include <gradcast/nn/module.h>

namespace gradcast::nn {

struct BatchNormOptions {
  double eps = 1e-5;
  double momentum = 0.1;
  bool affine = true;
  bool track_running_stats = true;
};

template <int Rank>
struct GC_API BatchNorm : Module<BatchNorm<Rank>> {
  explicit BatchNorm(int64_t num_features, const BatchNormOptions& options = {});
  Tensor forward(const Tensor& x) const;

  BatchNormOptions options;
  Parameter weight, bias;
  Buffer running_mean, running_var, num_batches_tracked;
  GC_MEMBERS(weight, bias, running_mean, running_var, num_batches_tracked);
};

/// Takes [batch, features] or [batch, channels, length].
using BatchNorm1d = BatchNorm<1>;
using BatchNorm2d = BatchNorm<2>;
using BatchNorm3d = BatchNorm<3>;

struct InstanceNormOptions {
  double eps = 1e-5;
  double momentum = 0.1;
  bool affine = false;
  bool track_running_stats = false;
};

/// Takes [batch, channels, ...] or [channels, ...].
template <int Rank>
struct GC_API InstanceNorm : Module<InstanceNorm<Rank>> {
  explicit InstanceNorm(int64_t num_features, const InstanceNormOptions& options = {});
  Tensor forward(const Tensor& x) const;

  InstanceNormOptions options;
  Parameter weight, bias;
  Buffer running_mean, running_var, num_batches_tracked;
  GC_MEMBERS(weight, bias, running_mean, running_var, num_batches_tracked);
};

using InstanceNorm1d = InstanceNorm<1>;
using InstanceNorm2d = InstanceNorm<2>;
using InstanceNorm3d = InstanceNorm<3>;

struct GroupNormOptions {
  double eps = 1e-5;
  bool affine = true;
};

struct GC_API GroupNorm : Module<GroupNorm> {
  GroupNorm(int64_t num_groups, int64_t num_channels, const GroupNormOptions& options = {});
  Tensor forward(const Tensor& x) const;

  int64_t num_groups;
  GroupNormOptions options;
  Parameter weight, bias;
  GC_MEMBERS(weight, bias);
};

struct LayerNormOptions {
  double eps = 1e-5;
  bool elementwise_affine = true;
  bool bias = true;
};

struct GC_API LayerNorm : Module<LayerNorm> {
  explicit LayerNorm(const Shape& normalized_shape, const LayerNormOptions& options = {});
  explicit LayerNorm(int64_t features, const LayerNormOptions& options = {}) : LayerNorm(Shape{features}, options) {}
  Tensor forward(const Tensor& x) const;

  Shape normalized_shape;
  LayerNormOptions options;
  Parameter weight, bias;
  GC_MEMBERS(weight, bias);
};

struct RMSNormOptions {
  std::optional<double> eps{};  ///< By default, the type's machine epsilon.
  bool elementwise_affine = true;
};

struct GC_API RMSNorm : Module<RMSNorm> {
  explicit RMSNorm(const Shape& normalized_shape, const RMSNormOptions& options = {});
  explicit RMSNorm(int64_t features, const RMSNormOptions& options = {}) : RMSNorm(Shape{features}, options) {}
  Tensor forward(const Tensor& x) const;

  Shape normalized_shape;
  RMSNormOptions options;
  Parameter weight;
  GC_MEMBERS(weight);
};

}  // namespace gradcast::nn
