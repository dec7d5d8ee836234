#include "draw_order.h"

#include <gradcast/nn.h>

#include <algorithm>
#include <typeinfo>

#include "autograd/node.h"
#include "autograd/trace.h"
#include "first_value.h"
#include "nn/call_observer.h"

namespace gradcast::detail {
namespace {

/// Pointers to the members themselves, since a copy would count as one more handle.
using SlotMembers = std::vector<const Tensor*>;

template <class... Layers>
bool is_exactly_one_of(const nn::ModuleBase& module) {
  return ((typeid(module) == typeid(Layers)) || ...);
}

// Any other class, also one derived from these, may have computed something from its weights.
bool is_own_drawing_layer(const nn::ModuleBase& module) {
  using namespace nn;
  return is_exactly_one_of<Sequential, Linear, Conv1d, Conv2d, Conv3d, ConvTranspose1d, ConvTranspose2d,
                           ConvTranspose3d, Embedding, RNNCell, GRUCell, MultiheadAttention, TransformerEncoderLayer>(
      module);
}

/// The slots of each of gradcast's own layers in a module. It does not look inside a user's class.
class OwnLayers final : public nn::MemberVisitor {
 public:
  explicit OwnLayers(const nn::ModuleBase& root) { visit("", const_cast<nn::ModuleBase&>(root)); }

  void visit(const std::string& /*name*/, Tensor& slot) override { slots_.push_back(&slot); }

  void visit(const std::string& /*name*/, nn::ModuleBase& module) override {
    if (!is_own_drawing_layer(module)) return;
    SlotMembers outer = std::exchange(slots_, {});
    module.visit_members(*this);
    layers.push_back(std::exchange(slots_, std::move(outer)));
  }

  std::vector<SlotMembers> layers;

 private:
  SlotMembers slots_;
};

/// Whether the slot still has its first value, and nothing but its Sequential and temporaries can see that.
bool may_draw_again(const Tensor* slot) {
  if (first_value_of(*slot) == nullptr) return false;
  // The slot holds one share of its FirstValue, and each temporary another.
  const auto temporaries = node_of(*slot).identity->first_value.use_count() - 1;
  const auto handles = TensorAccess::weak(*slot).use_count();
  // A clone or a state dict shares the value's memory.
  const bool value_is_shared = shares_memory(*slot);
  return handles == temporaries + 1 && !value_is_shared;
}

/// One draw of a slot's `FirstValue`.
struct SlotDraw {
  const Tensor* slot;
  Draw* draw;
};

/// The module's draws that may be swapped, the earliest first.
std::vector<SlotDraw> swappable_draws(const nn::ModuleBase& module) {
  std::vector<SlotDraw> draws;
  const OwnLayers own(module);
  for (const SlotMembers& layer : own.layers) {
    // A slot that was set in another way may have been computed from the layer's other slots.
    if (!std::all_of(layer.begin(), layer.end(), may_draw_again)) continue;
    for (const Tensor* slot : layer) {
      const std::shared_ptr<FirstValue> first_value = first_value_of(*slot);
      for (FirstValue::Step& step : first_value->steps) {
        if (step.draw) draws.push_back({slot, &*step.draw});
      }
    }
  }
  const auto is_earlier = [](const SlotDraw& a, const SlotDraw& b) { return a.draw->index < b.draw->index; };
  std::sort(draws.begin(), draws.end(), is_earlier);
  return draws;
}

/// The draws in the order in which the generator gave them. Nothing if it was seeded between them.
std::optional<std::vector<Draw>> in_generator_order(const std::vector<SlotDraw>& taken) {
  std::vector<Draw> draws;
  draws.reserve(taken.size());
  for (const SlotDraw& entry : taken) draws.push_back(*entry.draw);
  std::sort(draws.begin(), draws.end(), [](const Draw& a, const Draw& b) { return a.index < b.index; });
  const auto was_seeded_between = [](const Draw& a, const Draw& b) { return a.seed != b.seed || a.index == b.index; };
  if (std::adjacent_find(draws.begin(), draws.end(), was_seeded_between) != draws.end()) return std::nullopt;
  return draws;
}

}  // namespace

void note_temporary(const nn::ModuleBase& module) {
  std::vector<std::shared_ptr<const void>>& shares = ModuleAccess::temporary_shares(module);
  shares.clear();
  const OwnLayers own(module);
  for (const SlotMembers& layer : own.layers) {
    for (const Tensor* slot : layer) shares.push_back(first_value_of(*slot));
  }
}

void put_draws_in_order(const std::vector<const nn::ModuleBase*>& modules) {
  if (Trace::active() != nullptr) return;
  std::vector<SlotDraw> taken;
  for (const nn::ModuleBase* module : modules) {
    const std::vector<SlotDraw> draws = swappable_draws(*module);
    taken.insert(taken.end(), draws.begin(), draws.end());
  }
  const std::optional<std::vector<Draw>> ordered = in_generator_order(taken);
  if (!ordered) return;
  SlotMembers changed;
  for (size_t i = 0; i < taken.size(); ++i) {
    if (*taken[i].draw == (*ordered)[i]) continue;
    *taken[i].draw = (*ordered)[i];
    changed.push_back(taken[i].slot);
  }
  for (const Tensor* slot : changed) repeat_initialization(*slot);
}

}  // namespace gradcast::detail
