#pragma once

#include <gradcast/tensor.h>

// Parameters without a gradient are skipped.
namespace gradcast::optim {

/// Scales the gradients so that their norm, as one vector, is at most `max_norm`. Returns the norm that they had.
/// `norm_type` may be infinity. The norm of float16 gradients is float32.
GC_API Tensor clip_grad_norm_(const std::vector<Tensor>& parameters, double max_norm, double norm_type = 2);

/// Limits each element of the gradients to [-clip_value, clip_value].
GC_API void clip_grad_value_(const std::vector<Tensor>& parameters, double clip_value);

}  // namespace gradcast::optim
