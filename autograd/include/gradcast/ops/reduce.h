#pragma once

#include <gradcast/tensor.h>

namespace gradcast {

struct ValuesAndIndices {
  Tensor values, indices;
};

/// Integers and bools add up as int64.
Tensor sum(const Tensor& x, const Axes& axes = {}, bool keepdim = false);
Tensor mean(const Tensor& x, const Axes& axes = {}, bool keepdim = false);

/// The largest values along `axes`. Equal ones share the gradient.
Tensor amax(const Tensor& x, const Axes& axes = {}, bool keepdim = false);
Tensor max(const Tensor& x);
/// The largest values along `axis` and their positions. The first of equal ones is taken, and gets the gradient.
ValuesAndIndices max(const Tensor& x, int axis, bool keepdim = false);
/// The position of the first largest value, in the flattened tensor or along `axis`.
Tensor argmax(const Tensor& x);
Tensor argmax(const Tensor& x, int axis, bool keepdim = false);

Tensor softmax(const Tensor& x, int axis);
Tensor log_softmax(const Tensor& x, int axis);

}  // namespace gradcast
