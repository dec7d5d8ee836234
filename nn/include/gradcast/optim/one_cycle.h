#pragma once

#include <gradcast/optim/schedule.h>

namespace gradcast::optim {

enum class AnnealStrategy { Cos, Linear };

struct OneCycleLROptions {
  double pct_start = 0.3;  ///< The share of the steps in which the rate rises.
  AnnealStrategy anneal_strategy = AnnealStrategy::Cos;
  bool cycle_momentum = true;  ///< Moves the momentum, or the first beta, against the rate.
  double base_momentum = 0.85;
  double max_momentum = 0.95;
  double div_factor = 25;         ///< The peak rate over the first.
  double final_div_factor = 1e4;  ///< The first rate over the last.
  bool three_phase = false;       ///< Falls back to the first rate as fast as it rose, and only then to the last.
};

/// Raises the rate to `max_lr` and lowers it to almost nothing. It steps once per batch, at most `total_steps` times,
/// and replaces the optimizer's own rate.
class GC_API OneCycleLR : public Schedule {
 public:
  OneCycleLR(const Optimizer& optimizer, double max_lr, int64_t total_steps, const OneCycleLROptions& options = {});
  /// With a peak for each group.
  OneCycleLR(const Optimizer& optimizer, std::vector<double> max_lrs, int64_t total_steps,
             const OneCycleLROptions& options = {});

 private:
  void update(int64_t epoch, double metric) const final;

  std::vector<double> max_lrs_;
  int64_t total_steps_;
  OneCycleLROptions options_;
};

}  // namespace gradcast::optim
