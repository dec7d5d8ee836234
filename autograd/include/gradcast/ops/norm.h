#pragma once

#include <gradcast/tensor.h>

#include <optional>

namespace gradcast {

struct BatchNormOptions {
  bool training = false;
  double momentum = 0.1;
  double eps = 1e-5;
};

/// Normalises each channel (axis 1). In training it uses the batch's statistics and moves the running ones, which must
/// then be buffers or undefined, towards them; otherwise it uses the running ones.
GC_API Tensor batch_norm(const Tensor& x, const Tensor& running_mean, const Tensor& running_var,
                         const Tensor& weight = {}, const Tensor& bias = {}, const BatchNormOptions& options = {});

/// Normalises over the last axes, which have `normalized_shape`, as the weight and the bias do.
GC_API Tensor layer_norm(const Tensor& x, const Shape& normalized_shape, const Tensor& weight = {},
                         const Tensor& bias = {}, double eps = 1e-5);
/// The same without centring. By default, `eps` is the type's machine epsilon.
GC_API Tensor rms_norm(const Tensor& x, const Shape& normalized_shape, const Tensor& weight = {},
                       std::optional<double> eps = {});

/// Normalises each group of channels of each item. The weight and the bias have one entry per channel.
GC_API Tensor group_norm(const Tensor& x, int64_t num_groups, const Tensor& weight = {}, const Tensor& bias = {},
                         double eps = 1e-5);
/// `group_norm` with one channel in each group.
GC_API Tensor instance_norm(const Tensor& x, const Tensor& weight = {}, const Tensor& bias = {}, double eps = 1e-5);

/// `x` divided by its `p`-norm along `axis`, or by `eps` if that is larger.
GC_API Tensor normalize(const Tensor& x, double p = 2, int axis = 1, double eps = 1e-12);

}  // namespace gradcast
