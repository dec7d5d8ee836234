#include "master_weights.h"

#include <gradcast/autograd.h>

#include "autograd/trace.h"
#include "support.h"

namespace gradcast::optim {

using namespace detail;

Tensor widen_float16(const Tensor& tensor) { return tensor.dtype() == float16 ? tensor.to(float32) : tensor; }

void match_master_weight(const Tensor& parameter, Slots& state) {
  const auto found = state.find(master_weight);
  const bool has_master = found != state.end();
  const bool needs_master = parameter.dtype() == float16;
  if (has_master && !needs_master) state.erase(found);
  if (needs_master && !has_master) {
    const OutsideTrace outside;
    const std::string name(master_weight);
    state[name] = Buffer(snapshot(parameter).to(float32), name);
  }
}

Tensor precise_value(const Tensor& parameter, const Slots& state) {
  const auto found = state.find(master_weight);
  if (found == state.end()) return parameter;
  const Tensor& master = found->second;
  keep_on(parameter.device(), master);
  // An element that is not its master's rounding was assigned by someone else, and wins. Values alone decide this, so
  // it holds in a trace and after a resume too.
  const Tensor weight = parameter.to(float32);
  const Tensor rounded_master = master.to(float16).to(float32);
  return where(rounded_master == weight, master, weight);
}

void assign_precisely(const Tensor& parameter, const Slots& state, const Tensor& value) {
  const auto found = state.find(master_weight);
  if (found == state.end()) return parameter.assign(value);
  // Through the master, so that a float64 value is rounded as the next step will round it.
  const Tensor& master = found->second;
  master.assign(value);
  parameter.assign(master);
}

void update_precisely(const Update& update, const Tensor& parameter, const Tensor& grad, const Slots& state,
                      const Slots& hyperparameters) {
  const auto found = state.find(master_weight);
  if (found == state.end()) return update(parameter, grad, state, hyperparameters);
  const Tensor& master = found->second;
  master.assign(precise_value(parameter, state));
  update(master, grad.to(float32), state, hyperparameters);
  parameter.assign(master);
}

}  // namespace gradcast::optim
