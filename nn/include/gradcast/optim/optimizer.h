#pragma once

#include <gradcast/nn/module.h>

namespace gradcast::optim {

/// Slots by name.
using Slots = std::map<std::string, Tensor, std::less<>>;

/// Parameters that share hyperparameters.
struct ParamGroup {
  std::vector<Tensor> parameters;
  /// 0-d float64 slots such as "lr", so that a change reaches traced steps too.
  Slots hyperparameters;
  /// One entry per parameter.
  std::vector<Slots> states;
};

/// The base of optimizers. Copies share their state.
class Optimizer {
 public:
  virtual ~Optimizer() = default;

  void zero_grad() const;
  /// Updates each parameter that has a gradient.
  void step() const;

  /// The first group's learning rate.
  double lr() const;
  /// Sets every group's learning rate.
  void set_lr(double lr) const;

  const std::vector<ParamGroup>& groups() const { return *groups_; }

 protected:
  using Hyperparameters = std::map<std::string, double>;

  Optimizer();

  /// Each parameter gets a buffer of zeros for each of `moments`, and a 0-d float64 "step".
  void add_group(const std::vector<Tensor>& parameters, const Hyperparameters& hyperparameters,
                 const std::vector<std::string>& moments);

  /// Assigns the parameter and its state their next values. Gradients are off.
  virtual void update(const Tensor& parameter, const Tensor& grad, const Slots& state,
                      const Slots& hyperparameters) const = 0;

 private:
  std::shared_ptr<std::vector<ParamGroup>> groups_;
};

}  // namespace gradcast::optim
