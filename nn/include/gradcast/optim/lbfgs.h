#pragma once

#include <gradcast/optim/optimizer.h>

namespace gradcast::optim {

enum class LineSearch { None, StrongWolfe };

struct LBFGSOptions {
  double lr = 1;
  int64_t max_iter = 20;              ///< Iterations in one step.
  std::optional<int64_t> max_eval{};  ///< Calls of the closure after which a step ends; by default 1.25 `max_iter`.
  double tolerance_grad = 1e-7;       ///< A step ends when no element of the gradient is larger.
  double tolerance_change = 1e-9;     ///< A step ends when the loss or the parameters change by less.
  int64_t history_size = 100;         ///< Each entry is two copies of the parameters.
  LineSearch line_search_fn = LineSearch::None;
};

/// Limited-memory BFGS, for smooth losses over a full batch. It has one group, and steps only with a closure. It
/// branches on the loss, so it cannot be traced.
class GC_API LBFGS : public Optimizer {
 public:
  explicit LBFGS(const std::vector<Tensor>& parameters, const LBFGSOptions& options = {});
};

}  // namespace gradcast::optim
