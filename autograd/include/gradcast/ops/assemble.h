#pragma once

#include <gradcast/op_modes.h>
#include <gradcast/tensor.h>

namespace gradcast {

GC_API Tensor cat(const std::vector<Tensor>& tensors, int axis = 0);
/// Joins tensors of one shape along a new axis.
GC_API Tensor stack(const std::vector<Tensor>& tensors, int axis = 0);
/// Repeats the whole tensor; the counts belong to its last axes.
GC_API Tensor tile(const Tensor& x, const Shape& counts);
/// Moves entries `shift` places up along `axis`, the last ones round to the front.
GC_API Tensor roll(const Tensor& x, const Dim& shift, int axis);

struct PadOptions {
  PadMode mode = PadMode::Constant;
  double value = 0;
};

/// `amounts` is (before, after) for the last axis, then for the one before it, for up to four axes. Negative ones crop.
GC_API Tensor pad(const Tensor& x, const Shape& amounts, const PadOptions& options = {});

}  // namespace gradcast
