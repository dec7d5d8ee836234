#pragma once

#include <gradcast/optim/optimizer.h>

// float16 loses small updates and small squares. So the state of a float16 parameter holds a master weight: a float32
// copy, which the optimizer updates and of which the parameter is the rounding.
namespace gradcast::optim {

/// Its key in a parameter's state.
inline constexpr std::string_view master_weight = "float32_master";

/// float16 as float32, and any other tensor as it is.
Tensor widen_float16(const Tensor& tensor);

/// Gives the state a master weight if the parameter is float16 now, and takes it away if not.
void match_master_weight(const Tensor& parameter, Slots& state);

/// The parameter with all the digits that the optimizer knows.
Tensor precise_value(const Tensor& parameter, const Slots& state);

/// Assigns the parameter, and its master weight if it has one.
void assign_precisely(const Tensor& parameter, const Slots& state, const Tensor& value);

/// Runs `update` on the parameter or, in float32, on its master weight.
void update_precisely(const Update& update, const Tensor& parameter, const Tensor& grad, const Slots& state,
                      const Slots& hyperparameters);

}  // namespace gradcast::optim
