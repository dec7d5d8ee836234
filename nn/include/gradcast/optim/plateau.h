#pragma once

#include <gradcast/optim/schedule.h>

namespace gradcast::optim {

/// Whether a smaller metric is better, or a larger one.
enum class PlateauMode { Min, Max };
/// Whether the threshold is a share of the best metric, or an amount.
enum class ThresholdMode { Rel, Abs };

struct ReduceLROnPlateauOptions {
  PlateauMode mode = PlateauMode::Min;
  double factor = 0.1;
  int64_t patience = 10;
  double threshold = 1e-4;  ///< A smaller improvement does not count.
  ThresholdMode threshold_mode = ThresholdMode::Rel;
  int64_t cooldown = 0;  ///< Steps after a reduction that do not count against the patience.
  double min_lr = 0;
  double eps = 1e-8;  ///< A smaller reduction is skipped.
};

/// Multiplies the rate by `factor` when the metric has not improved for more than `patience` steps.
class GC_API ReduceLROnPlateau : public Schedule {
 public:
  explicit ReduceLROnPlateau(const Optimizer& optimizer, const ReduceLROnPlateauOptions& options = {});

  bool needs_metric() const override { return true; }

 private:
  void update(int64_t epoch, double metric) const override;
  bool improves(double metric) const;

  ReduceLROnPlateauOptions options_;
  Tensor best_, num_bad_epochs_, cooldown_counter_;
};

}  // namespace gradcast::optim
