#pragma once

#include <gradcast/nn/module.h>
#include <gradcast/ops/random.h>

namespace gradcast::nn {

struct Dropout : Module<Dropout> {
  Dropout() = default;
  explicit Dropout(double p) : p(p) {}
  Tensor forward(const Tensor& x) const { return dropout(x, p, is_training()); }
  double p = 0.5;
};

/// Drops whole channels of [batch, channels, height, width] or [batch, channels, length].
struct GC_API Dropout2d : Module<Dropout2d> {
  Dropout2d() = default;
  explicit Dropout2d(double p) : p(p) {}
  Tensor forward(const Tensor& x) const;
  double p = 0.5;
};

}  // namespace gradcast::nn
