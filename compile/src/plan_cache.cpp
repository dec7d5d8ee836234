#include <gradcast/compile.h>

#include <algorithm>
#include <list>

#include "traced_call.h"

namespace gradcast::detail {

constexpr size_t most_plans = 8;

struct PlanCache::State {
  std::list<TracedCall> calls;  ///< The latest first.
  Tensors outputs;
  std::optional<std::string> profile;

  Tensors* run_latest(std::span<const Tensor> inputs) {
    calls.front().run(inputs, outputs, profile ? &*profile : nullptr);
    return &outputs;
  }
};

PlanCache::PlanCache() : state_(std::make_unique<State>()) {}
PlanCache::~PlanCache() = default;

bool PlanCache::must_run_eagerly(std::span<const Tensor> inputs) {
  return Trace::active() != nullptr || std::any_of(inputs.begin(), inputs.end(), [](const Tensor& input) {
           return !input.defined() || node_of(input).exportable;
         });
}

Tensors* PlanCache::replay(std::span<const Tensor> inputs) {
  std::list<TracedCall>& calls = state_->calls;
  const auto found =
      std::find_if(calls.begin(), calls.end(), [&](const TracedCall& call) { return call.applies_to(inputs); });
  if (found == calls.end()) return nullptr;
  calls.splice(calls.begin(), calls, found);
  return state_->run_latest(inputs);
}

Tensors* PlanCache::trace_and_run(const TensorFunction& function, std::span<const Tensor> inputs) {
  state_->calls.emplace_front(function, inputs);
  if (state_->calls.size() > most_plans) state_->calls.pop_back();
  return state_->run_latest(inputs);
}

void PlanCache::start_profile() { state_->profile.emplace(); }
std::string PlanCache::finish_profile() { return std::exchange(state_->profile, std::nullopt).value_or(""); }

}  // namespace gradcast::detail
