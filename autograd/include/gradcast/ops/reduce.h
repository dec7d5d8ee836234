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

Tensor amin(const Tensor& x, const Axes& axes = {}, bool keepdim = false);
Tensor min(const Tensor& x);
ValuesAndIndices min(const Tensor& x, int axis, bool keepdim = false);
Tensor argmin(const Tensor& x);
Tensor argmin(const Tensor& x, int axis, bool keepdim = false);

Tensor prod(const Tensor& x, const Axes& axes = {}, bool keepdim = false);
Tensor any(const Tensor& x, const Axes& axes = {}, bool keepdim = false);
Tensor all(const Tensor& x, const Axes& axes = {}, bool keepdim = false);
Tensor logsumexp(const Tensor& x, const Axes& axes = {}, bool keepdim = false);

struct VarianceOptions {
  int64_t correction = 1;  ///< Subtracted from the count; 0 gives the biased estimate.
  bool keepdim = false;
};

Tensor var(const Tensor& x, const Axes& axes = {}, const VarianceOptions& options = {});
/// PyTorch's `std`.
Tensor stddev(const Tensor& x, const Axes& axes = {}, const VarianceOptions& options = {});

/// The vector `p`-norm; `p` may be infinite. Its gradient at zero is zero.
Tensor norm(const Tensor& x, double p = 2, const Axes& axes = {}, bool keepdim = false);

Tensor cumsum(const Tensor& x, int axis);

// Sorting is stable, and NaN counts as the largest number.
Tensor argsort(const Tensor& x, int axis = -1, bool descending = false);
ValuesAndIndices sort(const Tensor& x, int axis = -1, bool descending = false);
ValuesAndIndices topk(const Tensor& x, const Dim& k, int axis = -1, bool largest = true);

Tensor softmax(const Tensor& x, int axis);
Tensor log_softmax(const Tensor& x, int axis);

}  // namespace gradcast
