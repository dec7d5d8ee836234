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
struct BatchNorm : Module<BatchNorm<Rank>> {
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

}  // namespace gradcast::nn
