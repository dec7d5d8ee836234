#include <algorithm>
#include <set>

#include "plan.h"

// What lets a plan's work on a device be recorded: it must see the same addresses in every run.
namespace gradcast::detail {

// Arguments on the device are copied into the arena, between the moves and the recorded steps.
void Plan::add_steps_by_device() {
  auto op = graph_.ops.begin();
  const auto is_recorded = [&](const Graph::Op& next) {
    return !views_[next.outputs[0]].device.is_cpu() && !std::holds_alternative<Device>(next.attributes);
  };
  for (; op != graph_.ops.end() && !is_recorded(*op); ++op) add_step(*op);
  std::unordered_map<ValueId, ValueId> copies;
  for (const Graph::Input& input : graph_.inputs) {
    if (!views_[input.value].device.is_cpu()) copies[input.value] = add_copy(input.value);
  }
  const auto use_copies = [&](std::vector<ValueId>& values) {
    for (ValueId& value : values) {
      if (const auto copy = copies.find(value); copy != copies.end()) value = copy->second;
    }
  };
  first_recorded_ = static_cast<int>(steps_.size());
  for (; op != graph_.ops.end(); ++op) {
    use_copies(op->inputs);
    add_step(*op);
  }
  use_copies(graph_.outputs);
}

void Plan::note_recorded_addresses() {
  std::set<int> used;
  for (int time = first_recorded_; !device_.is_cpu() && time < end_of_recorded_; ++time) {
    for (const ValueId input : steps_[time].op->inputs) used.insert(places_[input].block);
    used.insert(steps_[time].blocks.begin(), steps_[time].blocks.end());
  }
  std::copy_if(used.begin(), used.end(), std::back_inserter(recorded_blocks_),
               [&](int block) { return blocks_[block].external; });
  addresses_.resize(recorded_blocks_.size());
}

// Hyperparameters seldom change, so a number is sent only when it has.
void Plan::move(Step& step) {
  constexpr size_t most_compared = 64;
  const std::string_view bytes(step.in[0].as<char>(), step.in[0].count() * element_size(step.in[0].dtype));
  if (bytes == step.sent) return;
  step.backend->upload(step.out[0].data, bytes.data(), bytes.size());
  if (bytes.size() <= most_compared) step.sent = bytes;
}

void Plan::run_on_device() {
  const auto run_steps = [&](int begin, int end) {
    for (int time = begin; time < end; ++time) run(steps_[time]);
  };
  run_steps(0, first_recorded_);
  for (size_t i = 0; i < addresses_.size(); ++i) addresses_[i] = blocks_[recorded_blocks_[i]].data;
  recordings_.run(backend_of(device_), addresses_, [&] { run_steps(first_recorded_, end_of_recorded_); });
  run_steps(end_of_recorded_, static_cast<int>(steps_.size()));
}

}  // namespace gradcast::detail
