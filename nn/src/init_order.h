#pragma once

#include <gradcast/nn/module.h>

#include <functional>

// C++ leaves open the order in which `Sequential(Linear(...), Linear(...))` makes its layers, and g++ starts with the
// last. So that one seed gives the same weights everywhere, each thread notes its latest initialisations, and a
// Sequential repeats those of its layers in their order.
namespace gradcast::detail {

using SlotInitializer = std::function<Tensor(const Tensor& slot)>;

/// Assigns `value_for(slot)`, which may draw from the default generator.
void initialize_slot(const Tensor& slot, const SlotInitializer& value_for);

/// Has the latest draws go to these modules from first to last, if it was they that drew them.
void draw_in_order(const std::vector<const nn::ModuleBase*>& modules);

}  // namespace gradcast::detail
