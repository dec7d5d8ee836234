#include "init_order.h"

#include <gradcast/ops.h>

#include <algorithm>
#include <deque>
#include <unordered_map>

#include "autograd/slots.h"
#include "autograd/trace.h"

namespace gradcast::detail {
namespace {

using GeneratorState = std::vector<int64_t>;

GeneratorState generator_state() { return default_generator().state().to_vector<int64_t>(); }

struct Initialization {
  std::weak_ptr<const Node> slot;
  SlotInitializer value_for;
  GeneratorState before, after;
  uint64_t version;  ///< Of the slot, afterwards.
};

/// The latest ones, between which nothing else has drawn.
std::deque<Initialization>& recent_initializations() {
  constexpr size_t most_kept = 4096;
  thread_local std::deque<Initialization> recent;
  if (!recent.empty() && recent.back().after != generator_state()) recent.clear();
  if (recent.size() > most_kept) recent.pop_front();
  return recent;
}

}  // namespace

void initialize_slot(const Tensor& slot, const SlotInitializer& value_for) {
  if (Trace::active() != nullptr) return slot.assign(value_for(slot));
  std::deque<Initialization>& recent = recent_initializations();
  const GeneratorState before = generator_state();
  slot.assign(value_for(slot));
  recent.push_back({TensorAccess::weak(slot), value_for, before, generator_state(), version_of(node_of(slot))});
}

void draw_in_order(const std::vector<const nn::ModuleBase*>& modules) {
  if (modules.size() < 2 || Trace::active() != nullptr) return;
  struct Step {
    size_t module;
    Tensor slot;
    SlotInitializer value_for{};
  };
  std::unordered_map<const Node*, Step> owners;
  for (size_t i = 0; i < modules.size(); ++i) {
    for (const NamedTensors& slots : {modules[i]->named_parameters(), modules[i]->named_buffers()}) {
      for (const auto& [path, slot] : slots) owners.try_emplace(&node_of(slot), Step{i, slot});
    }
  }

  std::deque<Initialization>& recent = recent_initializations();
  std::deque<Step> steps;
  std::unordered_map<const Node*, uint64_t> versions;
  for (auto done = recent.rbegin(); done != recent.rend(); ++done) {
    const auto owner = owners.find(done->slot.lock().get());
    if (owner == owners.end()) break;
    // A value that was assigned in another way could not be made again.
    if (versions.try_emplace(owner->first, version_of(*owner->first)).first->second-- != done->version) return;
    // A clone or a state dict has the value too, and would no longer equal the slot.
    if (value_of(owner->second.slot).storage.use_count() > 1) return;
    steps.push_front({owner->second.module, owner->second.slot, done->value_for});
  }
  const auto by_module = [](const Step& a, const Step& b) { return a.module < b.module; };
  if (std::is_sorted(steps.begin(), steps.end(), by_module)) return;
  std::stable_sort(steps.begin(), steps.end(), by_module);

  const size_t first = recent.size() - steps.size();
  default_generator().state().assign(tensor(recent[first].before));
  recent.resize(first);
  for (const Step& step : steps) initialize_slot(step.slot, step.value_for);
}

}  // namespace gradcast::detail
