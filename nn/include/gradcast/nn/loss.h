#pragma once

#include <gradcast/loss.h>
#include <gradcast/nn/module.h>

namespace gradcast::nn {

/// A loss function together with its options.
template <class Options, Tensor (*loss)(const Tensor&, const Tensor&, const Options&)>
struct Loss : Module<Loss<Options, loss>> {
  Loss() = default;
  explicit Loss(Options options) : options(std::move(options)) {}
  Tensor forward(const Tensor& input, const Tensor& target) const { return loss(input, target, options); }

  Options options;
};

using MSELoss = Loss<LossOptions, mse_loss>;
using NLLLoss = Loss<NllLossOptions, nll_loss>;
using CrossEntropyLoss = Loss<CrossEntropyOptions, cross_entropy>;

}  // namespace gradcast::nn
