#pragma once

#include <gradcast/tensor.h>

namespace gradcast {

GC_API Tensor relu(const Tensor& x);
GC_API Tensor relu6(const Tensor& x);
GC_API Tensor sigmoid(const Tensor& x);
GC_API Tensor log_sigmoid(const Tensor& x);
GC_API Tensor silu(const Tensor& x);
GC_API Tensor hardsigmoid(const Tensor& x);
GC_API Tensor hardswish(const Tensor& x);
GC_API Tensor elu(const Tensor& x, double alpha = 1);
GC_API Tensor leaky_relu(const Tensor& x, double negative_slope = 0.01);
/// `weight` holds one negative slope, or one per channel (axis 1).
GC_API Tensor prelu(const Tensor& x, const Tensor& weight);
GC_API Tensor softplus(const Tensor& x, double beta = 1, double threshold = 20);

/// Whether `gelu` is exact, or uses the formula with tanh.
enum class Approximate { None, Tanh };
GC_API Tensor gelu(const Tensor& x, Approximate approximate = Approximate::None);

}  // namespace gradcast
