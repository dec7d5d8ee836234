#pragma once

#include <gradcast/nn/module.h>

namespace gradcast::detail {

/// C++ leaves open the order in which `Sequential(Linear(...), Linear(...))` makes its layers, and g++ starts with the
/// last. This has gradcast's own layers in `modules` swap their draws, so that the first module has the earliest.
/// No draw is added or used twice, and the generator is left alone.
void put_draws_in_order(const std::vector<const nn::ModuleBase*>& modules);

}  // namespace gradcast::detail
