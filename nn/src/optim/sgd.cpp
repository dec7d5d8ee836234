#include <gradcast/ops/elementwise.h>
#include <gradcast/optim/sgd.h>

namespace gradcast::optim {

// A term that is switched off has no slot, and costs nothing.
SGD::SGD(const std::vector<Tensor>& parameters, const SGDOptions& options) {
  Hyperparameters hyperparameters{{"lr", options.lr}};
  if (options.weight_decay != 0) hyperparameters["weight_decay"] = options.weight_decay;
  if (options.momentum != 0) hyperparameters["momentum"] = options.momentum;
  if (options.dampening != 0) hyperparameters["dampening"] = options.dampening;
  add_group(parameters, hyperparameters, std::vector<std::string>(options.momentum != 0 ? 1 : 0, "momentum_buffer"));
}

void SGD::update(const Tensor& parameter, const Tensor& grad, const Slots& state, const Slots& hyperparameters) const {
  const Tensor& step = state.at("step");
  Tensor direction = grad;
  if (hyperparameters.contains("weight_decay")) direction += hyperparameters.at("weight_decay") * parameter;
  if (hyperparameters.contains("momentum")) {
    if (hyperparameters.contains("dampening")) direction *= where(step == 0, 1, 1 - hyperparameters.at("dampening"));
    const Tensor& velocity = state.at("momentum_buffer");
    velocity.assign(hyperparameters.at("momentum") * velocity + direction);
    direction = velocity;
  }
  parameter.assign(parameter - hyperparameters.at("lr") * direction);
  step.assign(step + 1);
}

}  // namespace gradcast::optim
