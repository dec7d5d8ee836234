#pragma once

#include <gradcast/optim/optimizer.h>

namespace gradcast::optim {

struct AdamOptions {
  double lr = 1e-3;
  std::pair<double, double> betas{0.9, 0.999};
  double eps = 1e-8;
  double weight_decay = 0;
};

class Adam : public Optimizer {
 public:
  explicit Adam(const std::vector<Tensor>& parameters, const AdamOptions& options = {});

 private:
  void update(const Tensor& parameter, const Tensor& grad, const Slots& state,
              const Slots& hyperparameters) const override;
};

}  // namespace gradcast::optim
