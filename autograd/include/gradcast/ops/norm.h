#pragma once

#include <gradcast/tensor.h>

namespace gradcast {

struct BatchNormOptions {
  bool training = false;
  double momentum = 0.1;
  double eps = 1e-5;
};

/// Normalises each channel (axis 1). In training it uses the batch's statistics and moves the running ones, which must
/// then be buffers or undefined, towards them; otherwise it uses the running ones.
Tensor batch_norm(const Tensor& x, const Tensor& running_mean, const Tensor& running_var, const Tensor& weight = {},
                  const Tensor& bias = {}, const BatchNormOptions& options = {});

}  // namespace gradcast
