#pragma once

#include <gradcast/ops.h>

#include <cmath>

#include "first_value.h"

namespace gradcast::detail {

/// PyTorch's default for most weights and biases: uniform within one over the root of `fan_in`.
inline Parameter default_parameter(const char* name, const Shape& shape, const Dim& fan_in) {
  const double bound = fan_in > 0 ? 1 / std::sqrt(static_cast<double>(fan_in.value())) : 0;
  Parameter parameter(zeros(shape), name);
  initialize_slot(parameter, [bound](const Tensor& slot, const Generator& generator) {
    return (2 * rand(slot.shape(), {generator}) - 1) * bound;
  });
  return parameter;
}

}  // namespace gradcast::detail
