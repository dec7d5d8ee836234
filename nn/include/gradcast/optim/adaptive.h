#pragma once

#include <gradcast/optim/optimizer.h>

// Optimizers, other than Adam's family, that give each element a step size of its own.
namespace gradcast::optim {

struct RMSpropOptions {
  double lr = 1e-2;
  double alpha = 0.99;
  double eps = 1e-8;
  double weight_decay = 0;
  double momentum = 0;
  bool centered = false;  ///< Divides by the gradient's deviation instead of its root mean square.
  bool maximize = false;
};
GC_API UpdateRule update_rule(const RMSpropOptions& options);
using RMSprop = OptimizerWith<RMSpropOptions>;

struct AdagradOptions {
  double lr = 1e-2;
  double lr_decay = 0;
  double weight_decay = 0;
  double initial_accumulator_value = 0;
  double eps = 1e-10;
  bool maximize = false;
};
GC_API UpdateRule update_rule(const AdagradOptions& options);
using Adagrad = OptimizerWith<AdagradOptions>;

struct AdadeltaOptions {
  double lr = 1;
  double rho = 0.9;
  double eps = 1e-6;
  double weight_decay = 0;
  bool maximize = false;
};
GC_API UpdateRule update_rule(const AdadeltaOptions& options);
using Adadelta = OptimizerWith<AdadeltaOptions>;

struct RpropOptions {
  double lr = 1e-2;                                ///< The first step size. Later changes have no effect.
  std::pair<double, double> etas{0.5, 1.2};        ///< Factors for a gradient that changes its sign, and that keeps it.
  std::pair<double, double> step_sizes{1e-6, 50};  ///< The smallest and the largest.
  bool maximize = false;
};
GC_API UpdateRule update_rule(const RpropOptions& options);
/// Uses only the signs of gradients, so it needs full batches.
using Rprop = OptimizerWith<RpropOptions>;

}  // namespace gradcast::optim
