#pragma once

#include <gradcast/train/trainer.h>

namespace gradcast::detail {

/// What a trainer does with one batch.
struct Learner {
  /// Updates the net and returns the batch's figures. `place` says where the run is, for an error.
  Figures train_on(const data::Batch& batch, const std::function<std::string()>& place) const;
  /// The batch's figures under `evaluated`, the net in eval mode.
  Figures test_on(const data::Batch& batch, const nn::AnyModule& evaluated) const;

  const nn::ModuleBase& net;
  std::function<Tensor(const Tensor&)> forward;
  optim::Optimizer optimizer;
  Measure loss;
  std::map<std::string, Measure> metrics;
  std::optional<double> max_grad_norm;
};

}  // namespace gradcast::detail
