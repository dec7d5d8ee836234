#include "table.h"

namespace gradcast::js {

template <>
struct Js<optim::Optimizer> : Js<AnyOptimizer> {
  static optim::Optimizer from(const val& value, const Place& place) { return *Js<AnyOptimizer>::from(value, place); }
};

GC_JS_CHOICES(optim::AnnealStrategy, "cos", "linear");
GC_JS_CHOICES(optim::LineSearch, "none", "strongWolfe");
GC_JS_CHOICES(optim::PlateauMode, "min", "max");
GC_JS_CHOICES(optim::ThresholdMode, "rel", "abs");
GC_JS_STRUCT(optim::AdaBoundOptions, lr, betas, final_lr, gamma, eps, weight_decay);
GC_JS_STRUCT(optim::AdadeltaOptions, lr, rho, eps, weight_decay, maximize);
GC_JS_STRUCT(optim::AdagradOptions, lr, lr_decay, weight_decay, initial_accumulator_value, eps, maximize);
GC_JS_STRUCT(optim::AdamOptions, lr, betas, eps, weight_decay, amsgrad, maximize);
GC_JS_STRUCT(optim::AdamWOptions, lr, betas, eps, weight_decay, amsgrad, maximize);
GC_JS_STRUCT(optim::LAMBOptions, lr, betas, eps, weight_decay);
GC_JS_STRUCT(optim::LBFGSOptions, lr, max_iter, max_eval, tolerance_grad, tolerance_change, history_size,
             line_search_fn);
GC_JS_STRUCT(optim::NAdamOptions, lr, betas, eps, weight_decay, momentum_decay, decoupled_weight_decay, maximize);
GC_JS_STRUCT(optim::RAdamOptions, lr, betas, eps, weight_decay, decoupled_weight_decay, maximize);
GC_JS_STRUCT(optim::RMSpropOptions, lr, alpha, eps, weight_decay, momentum, centered, maximize);
GC_JS_STRUCT(optim::RpropOptions, lr, etas, step_sizes, maximize);
GC_JS_STRUCT(optim::SGDOptions, lr, momentum, dampening, weight_decay, nesterov, maximize);
GC_JS_STRUCT(optim::CosineAnnealingLROptions, eta_min);
GC_JS_STRUCT(optim::LinearLROptions, start_factor, end_factor, total_iters);
GC_JS_STRUCT(optim::OneCycleLROptions, pct_start, anneal_strategy, cycle_momentum, base_momentum, max_momentum,
             div_factor, final_div_factor, three_phase);
GC_JS_STRUCT(optim::ReduceLROnPlateauOptions, mode, factor, patience, threshold, threshold_mode, cooldown, min_lr, eps);
GC_JS_STRUCT(optim::StepLROptions, gamma);

namespace {

void define_optim(const Definitions& define) {
  using Tensors = std::vector<Tensor>;
  define.constructor<AnyOptimizer, optim::SGD, Tensors, optim::SGDOptions>("sgd", "parameters, options");
  define.constructor<AnyOptimizer, optim::Adam, Tensors, optim::AdamOptions>("adam", "parameters, options");
  define.constructor<AnyOptimizer, optim::AdamW, Tensors, optim::AdamWOptions>("adamW", "parameters, options");
  define.constructor<AnyOptimizer, optim::NAdam, Tensors, optim::NAdamOptions>("nadam", "parameters, options");
  define.constructor<AnyOptimizer, optim::RAdam, Tensors, optim::RAdamOptions>("radam", "parameters, options");
  define.constructor<AnyOptimizer, optim::LAMB, Tensors, optim::LAMBOptions>("lamb", "parameters, options");
  define.constructor<AnyOptimizer, optim::AdaBound, Tensors, optim::AdaBoundOptions>("adaBound", "parameters, options");
  define.constructor<AnyOptimizer, optim::RMSprop, Tensors, optim::RMSpropOptions>("rmsprop", "parameters, options");
  define.constructor<AnyOptimizer, optim::Adagrad, Tensors, optim::AdagradOptions>("adagrad", "parameters, options");
  define.constructor<AnyOptimizer, optim::Adadelta, Tensors, optim::AdadeltaOptions>("adadelta", "parameters, options");
  define.constructor<AnyOptimizer, optim::Rprop, Tensors, optim::RpropOptions>("rprop", "parameters, options");
  define.constructor<AnyOptimizer, optim::LBFGS, Tensors, optim::LBFGSOptions>("lbfgs", "parameters, options");

  define.constructor<AnySchedule, optim::StepLR, optim::Optimizer, int64_t, optim::StepLROptions>(
      "stepLR", "optimizer, step_size, options");
  define.constructor<AnySchedule, optim::ExponentialLR, optim::Optimizer, double>("exponentialLR", "optimizer, gamma");
  define.constructor<AnySchedule, optim::LinearLR, optim::Optimizer, optim::LinearLROptions>("linearLR",
                                                                                             "optimizer, options");
  define.constructor<AnySchedule, optim::CosineAnnealingLR, optim::Optimizer, int64_t, optim::CosineAnnealingLROptions>(
      "cosineAnnealingLR", "optimizer, t_max, options");
  define.constructor<AnySchedule, optim::OneCycleLR, optim::Optimizer, double, int64_t, optim::OneCycleLROptions>(
      "oneCycleLR", "optimizer, max_lr, total_steps, options");
  define.constructor<AnySchedule, optim::ReduceLROnPlateau, optim::Optimizer, optim::ReduceLROnPlateauOptions>(
      "reduceLROnPlateau", "optimizer, options");

  GC_JS_FUNCTION(optim, clip_grad_norm_, parameters, max_norm, norm_type);
  GC_JS_FUNCTION(optim, clip_grad_value_, parameters, clip_value);
}

template <class Handle>
void define_state(const Definitions& define) {
  define("state_dict", "this", [](const Handle& held) { return held->state_dict(); });
  define("load_state_dict", "this, state",
         [](const Handle& held, const StateDict& state) { held->load_state_dict(state); });
}

}  // namespace

void define_optimizers(const Definitions& define) {
  define_optim(define.of("optim"));

  const Definitions optimizer = define.of("Optimizer");
  define_state<AnyOptimizer>(optimizer);
  optimizer("zero_grad", "this", [](const AnyOptimizer& self) { self->zero_grad(); });
  optimizer("step", "this, closure", [](const AnyOptimizer& self, const optim::Closure& closure = {}) {
    if (closure) return or_null(self->step(closure));
    self->step();
    return or_null({});
  });
  optimizer("get lr", "this", [](const AnyOptimizer& self) { return self->lr(); });
  optimizer("set lr", "this, lr", [](const AnyOptimizer& self, double lr) { self->set_lr(lr); });

  const Definitions schedule = define.of("Schedule");
  define_state<AnySchedule>(schedule);
  schedule("step", "this, metric", [](const AnySchedule& self, std::optional<double> metric = {}) {
    metric ? self->step(*metric) : self->step();
  });
  schedule("get last_epoch", "this", [](const AnySchedule& self) { return self->last_epoch(); });
}

}  // namespace gradcast::js
