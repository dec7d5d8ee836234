#pragma once

#include <gradcast/function.h>
#include <gradcast/nn/module.h>

namespace gradcast {

namespace detail {
GC_API std::string summary_of(const nn::ModuleBase& net, const TensorFunction& call,
                              const std::vector<Tensor>& samples);
}

/// A table of the modules in `net`, each with its type, its output shapes and the number of its own parameters, and
/// the totals. A tied parameter counts once. `net` is traced in eval mode, as for export, and does not change.
template <std::derived_from<nn::ModuleBase> Net>
std::string summary(const Net& net, const std::vector<Tensor>& samples) {
  const Net copy = net.in_eval_mode();
  return detail::summary_of(copy, detail::tensor_function(copy), samples);
}

}  // namespace gradcast
