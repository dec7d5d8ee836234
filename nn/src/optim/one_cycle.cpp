#include <gradcast/optim/one_cycle.h>

#include <numbers>

#include "support.h"

namespace gradcast::optim {

using namespace detail;

namespace {

constexpr const char* owner = "OneCycleLR";

/// Where one phase of the cycle ends and the next begins.
struct Corner {
  double step, share_of_max_lr, momentum;
};

Corner point_at(double step, int64_t total_steps, const OneCycleLROptions& options) {
  const double rise = options.pct_start * total_steps - 1, first = 1 / options.div_factor;
  std::vector<Corner> corners{{0, first, options.max_momentum}, {rise, 1, options.base_momentum}};
  if (options.three_phase) corners.push_back({2 * rise, first, options.max_momentum});
  corners.push_back({total_steps - 1.0, first / options.final_div_factor, options.max_momentum});

  size_t next = 1;
  while (next + 1 < corners.size() && step > corners[next].step) ++next;
  const Corner &from = corners[next - 1], &to = corners[next];
  double progress = step >= to.step ? 1 : (step - from.step) / (to.step - from.step);
  if (options.anneal_strategy == AnnealStrategy::Cos) progress = (1 - std::cos(std::numbers::pi * progress)) / 2;
  return {step, std::lerp(from.share_of_max_lr, to.share_of_max_lr, progress),
          std::lerp(from.momentum, to.momentum, progress)};
}

Tensor momentum_of(const ParamGroup& group) {
  for (const char* name : {"beta1", "momentum"}) {
    if (group.hyperparameters.contains(name)) return group.hyperparameters.at(name);
  }
  fail(owner, ": found a group without momentum, expected betas or a momentum above 0; or set cycle_momentum = false");
}

}  // namespace

OneCycleLR::OneCycleLR(const Optimizer& optimizer, double max_lr, int64_t total_steps, const OneCycleLROptions& options)
    : OneCycleLR(optimizer, std::vector<double>(optimizer.groups().size(), max_lr), total_steps, options) {}

OneCycleLR::OneCycleLR(const Optimizer& optimizer, std::vector<double> max_lrs, int64_t total_steps,
                       const OneCycleLROptions& options)
    : Schedule(optimizer), max_lrs_(std::move(max_lrs)), total_steps_(total_steps), options_(options) {
  if (max_lrs_.size() != groups().size())
    fail(owner, ": found ", max_lrs_.size(), " peak rates, expected one for each of ", groups().size(), " groups");
  for (double max_lr : max_lrs_) require_option(owner, "max_lr", max_lr, max_lr >= 0, "at least 0");
  require_option(owner, "total_steps", total_steps, total_steps >= 1, "at least 1");
  require_option(owner, "pct_start", options.pct_start, options.pct_start >= 0 && options.pct_start <= 1, "0 to 1");
  const double low = options.base_momentum, high = options.max_momentum;
  require_option(owner, "base_momentum", low, low >= 0 && low < 1, "at least 0 and below 1");
  require_option(owner, "max_momentum", high, high >= 0 && high < 1, "at least 0 and below 1");
  require_option(owner, "div_factor", options.div_factor, options.div_factor > 0, "more than 0");
  require_option(owner, "final_div_factor", options.final_div_factor, options.final_div_factor > 0, "more than 0");
  update(0, 0);
}

void OneCycleLR::update(int64_t epoch, double /*metric*/) const {
  if (epoch > total_steps_) fail(owner, ": found step ", epoch, ", expected at most total_steps = ", total_steps_);
  require_group_count(owner, groups(), max_lrs_.size());
  const Corner point = point_at(epoch, total_steps_, options_);
  if (options_.cycle_momentum) {
    std::vector<Tensor> momenta;  // All are found before any changes.
    for (const ParamGroup& group : groups()) momenta.push_back(momentum_of(group));
    for (const Tensor& momentum : momenta) set_number(momentum, point.momentum);
  }
  change_lr([&](double, size_t group) { return max_lrs_[group] * point.share_of_max_lr; });
}

}  // namespace gradcast::optim
