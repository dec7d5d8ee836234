#include "run_state.h"

#include <gradcast/ops/creation.h>

#include "kernels/message.h"

namespace gradcast::detail {
namespace {

constexpr std::string_view sum_prefix = "sum.", history_prefix = "history.", best_prefix = "best.";

int64_t read_count(const StateDict& state, const std::string& name) {
  const auto found = state.find(name);
  if (found == state.end()) fail("the count '", name, "' is missing");
  const auto count = found->second.item<int64_t>();
  // The limit leaves room to count on.
  if (count < 0 || count > int64_t{1} << 60) fail("found ", name, " = ", count, ", expected 0 to 2^60");
  return count;
}

/// Each figure's epochs and values, in turns, since a callback may add a figure to some epochs only.
std::map<std::string, std::vector<double>> curves_of(const History& history) {
  std::map<std::string, std::vector<double>> curves;
  for (size_t i = 0; i < history.size(); ++i) {
    for (const auto& [name, value] : history[i]) {
      curves[name].push_back(static_cast<double>(i + 1));
      curves[name].push_back(value);
    }
  }
  return curves;
}

void add_curve(History& history, const std::string& name, const Tensor& curve) {
  if (curve.dim() != 2 || curve.size(1) != 2)
    fail("found the history of '", name, "' with shape ", curve.shape(), ", expected rows of an epoch and a value");
  const std::vector<double> values = curve.to_vector<double>();
  for (size_t i = 0; i < values.size(); i += 2) {
    if (!(values[i] >= 1 && values[i] <= static_cast<double>(history.size())))
      fail("found epoch ", values[i], " in the history of '", name, "', expected 1 to ", history.size());
    history[static_cast<size_t>(values[i]) - 1][name] = values[i + 1];
  }
}

}  // namespace

void RunningMeans::add(const Figures& figures, int64_t batch_size) {
  for (const auto& [name, value] : figures) sums[name] += value * static_cast<double>(batch_size);
  samples += batch_size;
  ++batches;
}

Figures RunningMeans::means() const {
  Figures means = sums;
  for (auto& [name, value] : means) value /= static_cast<double>(samples);
  return means;
}

StateDict RunState::state_dict() const {
  StateDict state{{"epochs", scalar(finished_epochs())},
                  {"steps", scalar(steps)},
                  {"batches", scalar(this_epoch.batches)},
                  {"samples", scalar(this_epoch.samples)},
                  {"best_epoch", scalar(best_epoch)}};
  for (const auto& [name, sum] : this_epoch.sums) state[message(sum_prefix, name)] = from_memory(&sum, {});
  for (const auto& [name, curve] : curves_of(history)) state[message(history_prefix, name)] = tensor(curve, {-1, 2});
  for (const auto& [name, value] : best_weights) state[message(best_prefix, name)] = value;
  return state;
}

void RunState::load_state_dict(const StateDict& state) {
  RunState loaded;
  loaded.steps = read_count(state, "steps");
  loaded.this_epoch.batches = read_count(state, "batches");
  loaded.this_epoch.samples = read_count(state, "samples");
  loaded.best_epoch = read_count(state, "best_epoch");

  // Every epoch has a figure, so a damaged count cannot ask for more memory than the file's size justifies.
  int64_t figures = 0;
  for (const auto& [key, value] : state) figures += key.starts_with(history_prefix) ? value.numel().value() / 2 : 0;
  const int64_t epochs = read_count(state, "epochs");
  if (epochs > figures) fail("found ", epochs, " epochs but only ", figures, " figures in their history");
  if (loaded.best_epoch > epochs) fail("found the best epoch ", loaded.best_epoch, ", expected at most ", epochs);
  loaded.history.resize(epochs);

  for (const auto& [key, value] : state) {
    const std::string name = key.substr(key.find('.') + 1);
    if (key.starts_with(sum_prefix)) loaded.this_epoch.sums[name] = value.item<double>();
    if (key.starts_with(history_prefix)) add_curve(loaded.history, name, value);
    if (key.starts_with(best_prefix)) loaded.best_weights[name] = value;
  }
  *this = std::move(loaded);
}

}  // namespace gradcast::detail
