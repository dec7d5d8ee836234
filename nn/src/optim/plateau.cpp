#include <gradcast/optim/plateau.h>

#include "support.h"

namespace gradcast::optim {

ReduceLROnPlateau::ReduceLROnPlateau(const Optimizer& optimizer, const ReduceLROnPlateauOptions& options)
    : Schedule(optimizer),
      options_(options),
      best_(add_state("best", scalar(options.mode == PlateauMode::Min ? INFINITY : -INFINITY))),
      num_bad_epochs_(add_state("num_bad_epochs", scalar(0))),
      cooldown_counter_(add_state("cooldown_counter", scalar(0))) {
  const char* owner = "ReduceLROnPlateau";
  require_option(owner, "factor", options.factor, options.factor >= 0 && options.factor < 1, "at least 0 and below 1");
  const auto require_not_negative = [&](const char* name, double value) {
    require_option(owner, name, value, value >= 0, "at least 0");
  };
  require_not_negative("patience", options.patience);
  require_not_negative("threshold", options.threshold);
  require_not_negative("cooldown", options.cooldown);
  require_not_negative("min_lr", options.min_lr);
  require_not_negative("eps", options.eps);
}

bool ReduceLROnPlateau::improves(double metric) const {
  const bool minimizes = options_.mode == PlateauMode::Min;
  const double best = best_.item<double>(), margin = minimizes ? -options_.threshold : options_.threshold;
  const double bar = options_.threshold_mode == ThresholdMode::Rel ? best * (1 + margin) : best + margin;
  return minimizes ? metric < bar : metric > bar;
}

void ReduceLROnPlateau::update(int64_t /*epoch*/, double metric) const {
  int64_t bad_epochs = num_bad_epochs_.item<int64_t>() + 1;
  if (improves(metric)) {
    set_number(best_, metric);
    bad_epochs = 0;
  }
  if (const auto cooldown = cooldown_counter_.item<int64_t>(); cooldown > 0) {
    set_number(cooldown_counter_, cooldown - 1);
    bad_epochs = 0;
  }
  if (bad_epochs > options_.patience) {
    change_lr([&](double lr, size_t) {
      const double reduced = std::max(lr * options_.factor, options_.min_lr);
      return lr - reduced > options_.eps ? reduced : lr;
    });
    set_number(cooldown_counter_, options_.cooldown);
    bad_epochs = 0;
  }
  set_number(num_bad_epochs_, bad_epochs);
}

}  // namespace gradcast::optim
