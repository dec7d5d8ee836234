#include "first_value.h"

#include <gradcast/ops/creation.h>

#include "autograd/slots.h"
#include "autograd/trace.h"

namespace gradcast::detail {
namespace {

Draw next_draw(const Generator& generator) {
  const std::vector<int64_t> state = generator.state().to_vector<int64_t>();
  return {state[0], state[1]};
}

Generator generator_at(const Draw& draw) {
  const Generator generator;
  generator.state().assign(tensor(std::vector{draw.seed, draw.index}));
  return generator;
}

}  // namespace

void initialize_slot(const Tensor& slot, const SlotInitializer& initializer) {
  const Generator generator = default_generator();
  if (Trace::active() != nullptr) return slot.assign(initializer(slot, generator));
  std::shared_ptr<FirstValue> first_value = first_value_of(slot);
  if (first_value == nullptr) first_value = std::make_shared<FirstValue>();
  const Draw draw = next_draw(generator);
  slot.assign(initializer(slot, generator));
  const bool has_drawn = next_draw(generator) != draw;
  first_value->steps.push_back({initializer, has_drawn ? std::optional(draw) : std::nullopt});
  first_value->version = version_of(node_of(slot));
  node_of(slot).identity->first_value = std::move(first_value);
}

std::shared_ptr<FirstValue> first_value_of(const Tensor& slot) {
  const Node& node = node_of(slot);
  if (!node.is_slot()) return nullptr;
  const std::shared_ptr<FirstValue>& first_value = node.identity->first_value;
  const bool is_current = first_value != nullptr && first_value->version == version_of(node);
  return is_current ? first_value : nullptr;
}

void repeat_initialization(const Tensor& slot) {
  const std::shared_ptr<FirstValue> first_value = first_value_of(slot);
  for (const auto& [initializer, draw] : first_value->steps) {
    slot.assign(initializer(slot, generator_at(draw.value_or(Draw{}))));
  }
  first_value->version = version_of(node_of(slot));
}

}  // namespace gradcast::detail
