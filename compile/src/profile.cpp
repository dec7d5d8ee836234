#include <algorithm>
#include <chrono>
#include <cstdio>
#include <map>

#include "plan.h"

namespace gradcast::detail {
namespace {

// Two for each multiply-add of a product or a convolution; otherwise one per result.
double operations(OpKind kind, const std::vector<View>& in, const View& out) {
  const auto count = [](const View& view) { return static_cast<double>(view.count()); };
  const auto per_first_axis = [&](const View& view) {
    return count(view) / static_cast<double>(std::max<int64_t>(view.sizes[0], 1));
  };
  switch (kind) {
    case OpKind::MatMul:
    case OpKind::Linear: return 2 * count(out) * static_cast<double>(in[0].sizes.back());
    case OpKind::Conv: return 2 * count(out) * per_first_axis(in[1]);
    case OpKind::ConvTranspose: return 2 * count(in[0]) * per_first_axis(in[1]);
    case OpKind::ConvWeightGrad: return 2 * count(in[1]) * per_first_axis(out);
    case OpKind::Recurrent: return 2 * static_cast<double>(out.sizes[0] * out.sizes[1]) * (count(in[2]) + count(in[3]));
    case OpKind::RecurrentGrad: return 4 * static_cast<double>(out.sizes[0] * out.sizes[1]) * count(in[3]);
    default: return count(out);
  }
}

struct Totals {
  int calls = 0;
  double seconds = 0, operations = 0, bytes = 0;
};

std::string table(const std::map<std::string, Totals>& kernels) {
  std::vector<std::pair<std::string, Totals>> rows(kernels.begin(), kernels.end());
  Totals all;
  for (const auto& [label, totals] : rows) {
    all = {all.calls + totals.calls, all.seconds + totals.seconds, all.operations + totals.operations,
           all.bytes + totals.bytes};
  }
  std::sort(rows.begin(), rows.end(), [](const auto& a, const auto& b) { return a.second.seconds > b.second.seconds; });
  rows.emplace_back("total", all);
  std::string text = "        us  share  GFLOP/s        bytes  calls  kernel\n";
  for (const auto& [label, totals] : rows) {
    char figures[80];
    const double seconds = std::max(totals.seconds, 1e-9);
    std::snprintf(figures, sizeof(figures), "%10.1f %5.1f%% %8.1f %12.0f %6d  ", seconds * 1e6,
                  100 * seconds / std::max(all.seconds, 1e-9), totals.operations / seconds / 1e9, totals.bytes,
                  totals.calls);
    text += figures + label + "\n";
  }
  return text;
}

}  // namespace

std::string Plan::run_timed() {
  using Clock = std::chrono::steady_clock;
  for (Step& step : steps_) aim(step);
  std::vector<Clock::time_point> times(steps_.size() + 1, Clock::now());
  for (size_t i = 0; i < steps_.size(); ++i) {
    run(steps_[i]);
    steps_[i].backend->synchronize();
    times[i + 1] = steps_[i].skipped ? times[i] : Clock::now();
  }
  std::map<std::string, Totals> kernels;
  for (size_t i = 0; i < steps_.size(); ++i) {
    const Step& step = steps_[i];
    if (step.skipped) continue;
    Totals& totals = kernels[message(step.label, " ", step.out[0].sizes)];
    ++totals.calls;
    totals.seconds += std::chrono::duration<double>(times[i + 1] - times[i]).count();
    totals.operations += operations(step.op->kind, step.in, step.out[0]) *
                         static_cast<double>(step.chain != nullptr ? step.chain->links.size() : 1);
    for (const auto* views : {&step.in, &step.out}) {
      for (const View& view : *views) totals.bytes += static_cast<double>(view.count() * element_size(view.dtype));
    }
  }
  return table(kernels);
}

}  // namespace gradcast::detail
