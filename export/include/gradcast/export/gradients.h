#pragma once

#include <gradcast/export/exportable.h>
#include <gradcast/optim/optimizer.h>

namespace gradcast {

/// `source`'s outputs, then the gradients of its first output's sum, as "NAME.grad". `names` are inputs, or paths of
/// parameters; by default, all floating-point inputs.
GC_API Exportable with_gradients(const Exportable& source, const std::vector<std::string>& names = {});

namespace detail {
GC_API Exportable training_step(const nn::ModuleBase& net, const optim::Optimizer& optimizer, const NamedFunction& loss,
                                const Samples& samples);
}

/// One step of `optimizer` on `loss(samples...)`, with `net` in the mode it is in. Each weight, statistic and piece of
/// optimizer state that the step changes is an optional input that starts at its present value, and an output named
/// "NAME.next". Learning rates are optional inputs too. The first output is "loss".
template <class Loss>
Exportable training_step(const nn::ModuleBase& net, const optim::Optimizer& optimizer, Loss loss,
                         const Samples& samples) {
  const detail::NamedFunction named = detail::named_function(loss);
  return detail::training_step(net, optimizer, named, samples);
}

}  // namespace gradcast
