#include "optimizers.h"

#include <gradcast/optim.h>

#include "text.h"

namespace gradcast::cli {
namespace {

/// What the command line leaves out keeps the optimizer's own default.
template <class Options, class Optimizer = optim::OptimizerWith<Options>>
optim::Optimizer configured(const OptimizerArguments& given, const std::vector<Tensor>& parameters) {
  const auto refuse_if = [&](bool is_given, const char* option) {
    if (is_given) fail<UsageError>("the optimizer ", given.name, " has no ", option);
  };
  constexpr bool has_momentum = requires(Options options) { options.momentum; };
  constexpr bool has_nesterov = requires(Options options) { options.nesterov; };
  constexpr bool has_weight_decay = requires(Options options) { options.weight_decay; };
  constexpr bool has_betas = requires(Options options) { options.betas; };
  constexpr bool has_eps = requires(Options options) { options.eps; };
  refuse_if(given.momentum && !has_momentum, "--momentum");
  refuse_if(given.nesterov && !has_nesterov, "--nesterov");
  refuse_if(given.weight_decay && !has_weight_decay, "--weight-decay");
  refuse_if(!given.betas.empty() && !has_betas, "--betas");
  refuse_if(given.eps && !has_eps, "--eps");

  Options options;
  options.lr = given.lr.value_or(options.lr);
  if constexpr (has_momentum) options.momentum = given.momentum.value_or(options.momentum);
  if constexpr (has_nesterov) options.nesterov = given.nesterov;
  if constexpr (has_weight_decay) options.weight_decay = given.weight_decay.value_or(options.weight_decay);
  if constexpr (has_eps) options.eps = given.eps.value_or(options.eps);
  if constexpr (has_betas) {
    if (!given.betas.empty()) options.betas = {given.betas.at(0), given.betas.at(1)};
  }
  return Optimizer(parameters, options);
}

struct OptimizerChoice {
  const char* name;
  optim::Optimizer (*make)(const OptimizerArguments&, const std::vector<Tensor>&);
};

constexpr OptimizerChoice optimizer_choices[] = {
    {"sgd", configured<optim::SGDOptions>},           {"adam", configured<optim::AdamOptions>},
    {"adamw", configured<optim::AdamWOptions>},       {"nadam", configured<optim::NAdamOptions>},
    {"radam", configured<optim::RAdamOptions>},       {"lamb", configured<optim::LAMBOptions>},
    {"adabound", configured<optim::AdaBoundOptions>}, {"rmsprop", configured<optim::RMSpropOptions>},
    {"adagrad", configured<optim::AdagradOptions>},   {"adadelta", configured<optim::AdadeltaOptions>},
    {"rprop", configured<optim::RpropOptions>},       {"lbfgs", configured<optim::LBFGSOptions, optim::LBFGS>},
};

}  // namespace

Names optimizer_names() {
  Names names;
  for (const OptimizerChoice& choice : optimizer_choices) names.emplace_back(choice.name);
  return names;
}

optim::Optimizer optimizer_for(const OptimizerArguments& arguments, const std::vector<Tensor>& parameters) {
  for (const OptimizerChoice& choice : optimizer_choices) {
    if (arguments.name == choice.name) return choice.make(arguments, parameters);
  }
  fail<UsageError>("found the optimizer '", arguments.name, "', expected one of ", joined(optimizer_names()));
}

Names schedule_names() { return {"cosine", "one-cycle", "plateau"}; }

std::unique_ptr<optim::Schedule> schedule_for(const OptimizerArguments& arguments, const optim::Optimizer& optimizer,
                                              int64_t steps) {
  if (arguments.schedule == "cosine") return std::make_unique<optim::CosineAnnealingLR>(optimizer, steps);
  if (arguments.schedule == "plateau") return std::make_unique<optim::ReduceLROnPlateau>(optimizer);
  if (arguments.schedule == "one-cycle") {
    return std::make_unique<optim::OneCycleLR>(optimizer, optimizer.lr(), steps,
                                               optim::OneCycleLROptions{.cycle_momentum = false});
  }
  return nullptr;
}

}  // namespace gradcast::cli
