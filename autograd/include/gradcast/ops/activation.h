#pragma once

#include <gradcast/tensor.h>

namespace gradcast {

Tensor relu(const Tensor& x);
Tensor relu6(const Tensor& x);
Tensor sigmoid(const Tensor& x);
Tensor log_sigmoid(const Tensor& x);
Tensor silu(const Tensor& x);
Tensor hardsigmoid(const Tensor& x);
Tensor hardswish(const Tensor& x);
Tensor elu(const Tensor& x, double alpha = 1);
Tensor leaky_relu(const Tensor& x, double negative_slope = 0.01);
/// `weight` holds one negative slope, or one per channel (axis 1).
Tensor prelu(const Tensor& x, const Tensor& weight);
Tensor softplus(const Tensor& x, double beta = 1, double threshold = 20);

enum class Approximate { None, Tanh };
Tensor gelu(const Tensor& x, Approximate approximate = Approximate::None);

}  // namespace gradcast
