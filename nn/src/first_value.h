#pragma once

#include <gradcast/ops/random.h>

#include <functional>

namespace gradcast::detail {

/// Makes a slot's next value. It draws from the generator once, or not at all.
using SlotInitializer = std::function<Tensor(const Tensor& slot, const Generator& generator)>;

/// A generator's state. It alone decides the numbers of the next draw.
struct Draw {
  int64_t seed, index;
  bool operator==(const Draw&) const = default;
};

/// How a slot got its first value, so that it can get that value from other draws.
struct FirstValue {
  struct Step {
    SlotInitializer initializer;
    std::optional<Draw> draw;
  };

  std::vector<Step> steps;
  uint64_t version = 0;  ///< Of the slot, after the steps.
};

/// Assigns what `initializer` makes from the default generator, and adds that step to the slot's `FirstValue`.
void initialize_slot(const Tensor& slot, const SlotInitializer& initializer);

/// Null unless `initialize_slot` gave the slot its present value.
std::shared_ptr<FirstValue> first_value_of(const Tensor& slot);

/// Runs the steps of the slot's `FirstValue` again, after their draws were changed. The default generator stays put.
void repeat_initialization(const Tensor& slot);

}  // namespace gradcast::detail
