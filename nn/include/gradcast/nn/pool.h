#pragma once

#include <gradcast/nn/module.h>
#include <gradcast/ops/pool.h>

namespace gradcast::nn {

template <class Options, Tensor (*pool)(const Tensor&, const PerAxis&, const Options&)>
struct Pool : Module<Pool<Options, pool>> {
  explicit Pool(const PerAxis& kernel_size, const Options& options = {}) : kernel_size(kernel_size), options(options) {}
  Tensor forward(const Tensor& x) const { return pool(x, kernel_size, options); }

  PerAxis kernel_size;
  Options options;
};

using MaxPool1d = Pool<MaxPoolOptions, max_pool1d>;
using MaxPool2d = Pool<MaxPoolOptions, max_pool2d>;
using AvgPool1d = Pool<AvgPoolOptions, avg_pool1d>;
using AvgPool2d = Pool<AvgPoolOptions, avg_pool2d>;

}  // namespace gradcast::nn
