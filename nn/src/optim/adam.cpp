#include <gradcast/optim/adam.h>

#include "autograd/run_op.h"

namespace gradcast::optim {

Adam::Adam(const std::vector<Tensor>& parameters, const AdamOptions& options) {
  add_group(parameters,
            {{"lr", options.lr},
             {"beta1", options.betas.first},
             {"beta2", options.betas.second},
             {"eps", options.eps},
             {"weight_decay", options.weight_decay}},
            {"exp_avg", "exp_avg_sq"});
}

void Adam::update(const Tensor& parameter, const Tensor& grad, const Slots& state, const Slots& hyperparameters) const {
  detail::run_op_in_place(detail::OpKind::Adam,
                          {parameter, state.at("exp_avg"), state.at("exp_avg_sq"), state.at("step"), grad,
                           hyperparameters.at("lr"), hyperparameters.at("beta1"), hyperparameters.at("beta2"),
                           hyperparameters.at("eps"), hyperparameters.at("weight_decay")},
                          detail::WeightDecay::Coupled);
}

}  // namespace gradcast::optim
