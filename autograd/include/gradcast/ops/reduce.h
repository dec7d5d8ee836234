#pragma once

#include <gradcast/tensor.h>

namespace gradcast {

struct ValuesAndIndices {
  Tensor values, indices;
};

/// Integers and bools add up as int64.
GC_API Tensor sum(const Tensor& x, const Axes& axes = {}, bool keepdim = false);
GC_API Tensor mean(const Tensor& x, const Axes& axes = {}, bool keepdim = false);

/// The largest values along `axes`. Equal ones share the gradient.
GC_API Tensor amax(const Tensor& x, const Axes& axes = {}, bool keepdim = false);
GC_API Tensor max(const Tensor& x);
/// The largest values along `axis` and their positions. The first of equal ones is taken, and gets the gradient.
GC_API ValuesAndIndices max(const Tensor& x, int axis, bool keepdim = false);
/// The position of the first largest value, in the flattened tensor or along `axis`.
GC_API Tensor argmax(const Tensor& x);
GC_API Tensor argmax(const Tensor& x, int axis, bool keepdim = false);

GC_API Tensor amin(const Tensor& x, const Axes& axes = {}, bool keepdim = false);
GC_API Tensor min(const Tensor& x);
GC_API ValuesAndIndices min(const Tensor& x, int axis, bool keepdim = false);
GC_API Tensor argmin(const Tensor& x);
GC_API Tensor argmin(const Tensor& x, int axis, bool keepdim = false);

GC_API Tensor prod(const Tensor& x, const Axes& axes = {}, bool keepdim = false);
GC_API Tensor any(const Tensor& x, const Axes& axes = {}, bool keepdim = false);
GC_API Tensor all(const Tensor& x, const Axes& axes = {}, bool keepdim = false);
GC_API Tensor logsumexp(const Tensor& x, const Axes& axes = {}, bool keepdim = false);

struct VarianceOptions {
  int64_t correction = 1;  ///< Subtracted from the count; 0 gives the biased estimate.
  bool keepdim = false;
};

GC_API Tensor var(const Tensor& x, const Axes& axes = {}, const VarianceOptions& options = {});
/// PyTorch's `std`.
GC_API Tensor stddev(const Tensor& x, const Axes& axes = {}, const VarianceOptions& options = {});

/// The vector `p`-norm; `p` may be infinite. Its gradient at zero is zero.
GC_API Tensor norm(const Tensor& x, double p = 2, const Axes& axes = {}, bool keepdim = false);

GC_API Tensor cumsum(const Tensor& x, int axis);

/// Sorting is stable, also in `sort` and `topk`, and NaN counts as the largest number.
GC_API Tensor argsort(const Tensor& x, int axis = -1, bool descending = false);
GC_API ValuesAndIndices sort(const Tensor& x, int axis = -1, bool descending = false);
GC_API ValuesAndIndices topk(const Tensor& x, const Dim& k, int axis = -1, bool largest = true);

GC_API Tensor softmax(const Tensor& x, int axis);
GC_API Tensor log_softmax(const Tensor& x, int axis);

}  // namespace gradcast
