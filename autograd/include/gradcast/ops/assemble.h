#pragma once

#include <gradcast/op_modes.h>
#include <gradcast/tensor.h>

namespace gradcast {

Tensor cat(const std::vector<Tensor>& tensors, int axis = 0);
/// Joins tensors of one shape along a new axis.
Tensor stack(const std::vector<Tensor>& tensors, int axis = 0);
/// Repeats the whole tensor; the counts belong to its last axes.
Tensor tile(const Tensor& x, const Shape& counts);
/// Moves entries `shift` places up along `axis`, the last ones round to the front.
Tensor roll(const Tensor& x, const Dim& shift, int axis);

struct PadOptions {
  PadMode mode = PadMode::Constant;
  double value = 0;
};

/// `amounts` is (before, after) for the last axis, then for the one before it, for up to four axes. Negative ones crop.
Tensor pad(const Tensor& x, const Shape& amounts, const PadOptions& options = {});

}  // namespace gradcast
