#pragma once

#include <gradcast/optim/optimizer.h>

// Optimizers that keep running averages of the gradient and of its square.
namespace gradcast::optim {

struct AdamOptions {
  double lr = 1e-3;
  std::pair<double, double> betas{0.9, 0.999};
  double eps = 1e-8;
  double weight_decay = 0;
  bool amsgrad = false;  ///< Divides by the largest average square so far.
  bool maximize = false;
};
GC_API UpdateRule update_rule(const AdamOptions& options);
using Adam = OptimizerWith<AdamOptions>;

struct AdamWOptions {
  double lr = 1e-3;
  std::pair<double, double> betas{0.9, 0.999};
  double eps = 1e-8;
  double weight_decay = 1e-2;
  bool amsgrad = false;
  bool maximize = false;
};
GC_API UpdateRule update_rule(const AdamWOptions& options);
/// Adam whose weight decay shrinks the weights instead of joining the gradient.
using AdamW = OptimizerWith<AdamWOptions>;

struct NAdamOptions {
  double lr = 2e-3;
  std::pair<double, double> betas{0.9, 0.999};
  double eps = 1e-8;
  double weight_decay = 0;
  double momentum_decay = 4e-3;
  bool decoupled_weight_decay = false;
  bool maximize = false;
};
GC_API UpdateRule update_rule(const NAdamOptions& options);
/// Adam with Nesterov momentum.
using NAdam = OptimizerWith<NAdamOptions>;

struct RAdamOptions {
  double lr = 1e-3;
  std::pair<double, double> betas{0.9, 0.999};
  double eps = 1e-8;
  double weight_decay = 0;
  bool decoupled_weight_decay = false;
  bool maximize = false;
};
GC_API UpdateRule update_rule(const RAdamOptions& options);
/// Adam that adapts its steps only as far as it has seen enough gradients.
using RAdam = OptimizerWith<RAdamOptions>;

struct LAMBOptions {
  double lr = 1e-3;
  std::pair<double, double> betas{0.9, 0.999};
  double eps = 1e-6;
  double weight_decay = 0;
};
GC_API UpdateRule update_rule(const LAMBOptions& options);
/// Moves each parameter in AdamW's direction, by `lr` times the parameter's own norm.
using LAMB = OptimizerWith<LAMBOptions>;

struct AdaBoundOptions {
  double lr = 1e-3;
  std::pair<double, double> betas{0.9, 0.999};
  double final_lr = 0.1;  ///< Changes in proportion when `lr` is changed.
  double gamma = 1e-3;    ///< How fast the bounds close.
  double eps = 1e-8;
  double weight_decay = 0;
};
GC_API UpdateRule update_rule(const AdaBoundOptions& options);
/// Adam with each element's rate held between bounds that close on `final_lr`, so that it ends as SGD.
using AdaBound = OptimizerWith<AdaBoundOptions>;

}  // namespace gradcast::optim
