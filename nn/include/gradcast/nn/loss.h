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
using L1Loss = Loss<LossOptions, l1_loss>;
using HuberLoss = Loss<HuberLossOptions, huber_loss>;
using SmoothL1Loss = Loss<SmoothL1LossOptions, smooth_l1_loss>;
using BCEWithLogitsLoss = Loss<BinaryCrossEntropyOptions, binary_cross_entropy_with_logits>;
using KLDivLoss = Loss<KlDivOptions, kl_div>;
using NLLLoss = Loss<NllLossOptions, nll_loss>;
using CrossEntropyLoss = Loss<CrossEntropyOptions, cross_entropy>;

}  // namespace gradcast::nn
