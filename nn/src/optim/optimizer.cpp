#include <gradcast/autograd.h>
#include <gradcast/ops/creation.h>
#include <gradcast/optim/optimizer.h>

#include <cmath>
#include <unordered_set>

#include "autograd/node.h"

namespace gradcast::optim {

using namespace detail;

namespace {

Tensor checked_hyperparameter(const std::string& name, double value) {
  const bool is_decay_rate = name.starts_with("beta");
  if (!std::isfinite(value) || value < 0 || (is_decay_rate && value >= 1)) {
    fail("optimizer: found ", name, " = ", value, ", expected a number that is at least 0",
         is_decay_rate ? " and below 1" : "");
  }
  return scalar(value, float64);
}

}  // namespace

Optimizer::Optimizer() : groups_(std::make_shared<std::vector<ParamGroup>>()) {}

void Optimizer::add_group(const std::vector<Tensor>& parameters, const Hyperparameters& hyperparameters,
                          const std::vector<std::string>& moments) {
  if (parameters.empty()) fail("optimizer: found no parameters; a module of your own lists them with GC_MEMBERS");
  std::unordered_set<const Node*> seen;
  for (const ParamGroup& other : groups()) {
    for (const Tensor& parameter : other.parameters) seen.insert(&node_of(parameter));
  }
  ParamGroup group{parameters, {}, {}};
  for (const auto& [name, value] : hyperparameters)
    group.hyperparameters[name] = Buffer(checked_hyperparameter(name, value), name);
  for (const Tensor& parameter : parameters) {
    const Node& node = node_of(parameter);
    if (node.role() != Role::Parameter)
      fail("optimizer: found ", describe(node), ", expected a Parameter or a tensor marked by requires_grad_()");
    if (!seen.insert(&node).second) fail("optimizer: ", describe(node), " is listed twice");
    Slots& state = group.states.emplace_back();
    for (const std::string& moment : moments) state[moment] = Buffer(zeros_like(parameter), moment);
    state["step"] = Buffer(scalar(0, float64), "step");
  }
  groups_->push_back(std::move(group));
}

void Optimizer::zero_grad() const {
  for (const ParamGroup& group : groups()) {
    for (const Tensor& parameter : group.parameters) parameter.set_grad({});
  }
}

void Optimizer::step() const {
  const NoGrad no_grad;
  for (const ParamGroup& group : groups()) {
    for (size_t i = 0; i < group.parameters.size(); ++i) {
      const Tensor grad = group.parameters[i].grad();
      if (grad.defined()) update(group.parameters[i], grad, group.states[i], group.hyperparameters);
    }
  }
}

double Optimizer::lr() const { return groups().front().hyperparameters.at("lr").item<double>(); }

void Optimizer::set_lr(double lr) const {
  for (const ParamGroup& group : groups()) group.hyperparameters.at("lr").assign(checked_hyperparameter("lr", lr));
}

}  // namespace gradcast::optim
