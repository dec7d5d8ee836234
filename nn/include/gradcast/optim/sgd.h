#pragma once

#include <gradcast/optim/optimizer.h>

namespace gradcast::optim {

struct SGDOptions {
  double lr = 1e-3;
  double momentum = 0;
  double dampening = 0;
  double weight_decay = 0;
};

class SGD : public Optimizer {
 public:
  explicit SGD(const std::vector<Tensor>& parameters, const SGDOptions& options = {});

 private:
  void update(const Tensor& parameter, const Tensor& grad, const Slots& state,
              const Slots& hyperparameters) const override;
};

}  // namespace gradcast::optim
