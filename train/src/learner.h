#pragma once

#include <gradcast/function.h>
#include <gradcast/train/trainer.h>

namespace gradcast::detail {

/// What a trainer does with one batch.
struct Learner {
  /// Updates the net and returns the batch's figures. `place` says where the run is, for an error.
  Figures train_on(const data::Batch& given, const std::function<std::string()>& place) const;
  /// The batch's figures under `evaluated`, the net in eval mode.
  Figures test_on(const data::Batch& given, const nn::AnyModule& evaluated) const;

  const nn::ModuleBase& net;
  std::function<Tensor(const Tensor&)> forward;
  optim::Optimizer optimizer;
  Measure loss;
  std::map<std::string, Measure> metrics;
  std::optional<double> max_grad_norm;
  /// Forward and backward: the loss, each metric, and a number that is finite if the gradients are.
  TensorFunction pass{};
};

/// Sets `learner.pass` from its other fields.
void prepare_pass(Learner& learner, bool compiled);

}  // namespace gradcast::detail
