#pragma once

#include <gradcast/optim/optimizer.h>

namespace gradcast::optim {

struct SGDOptions {
  double lr = 1e-3;
  double momentum = 0;
  double dampening = 0;
  double weight_decay = 0;
  bool nesterov = false;  ///< Needs a momentum and no dampening.
  bool maximize = false;
};
GC_API UpdateRule update_rule(const SGDOptions& options);
using SGD = OptimizerWith<SGDOptions>;

}  // namespace gradcast::optim
