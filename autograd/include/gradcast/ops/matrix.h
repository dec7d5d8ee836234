#pragma once

#include <gradcast/tensor.h>

namespace gradcast {

/// The matrix product over the last two axes; the others broadcast. A vector counts as a row on the left and as a
/// column on the right.
Tensor matmul(const Tensor& a, const Tensor& b);

/// `matmul(x, weight.t()) + bias`, with a weight of shape [out, in].
Tensor linear(const Tensor& x, const Tensor& weight, const Tensor& bias = {});

}  // namespace gradcast
