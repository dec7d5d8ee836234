#include <gradcast/autograd.h>
#include <gradcast/optim/clip_grad.h>

#include "support.h"

namespace gradcast::optim {

using namespace detail;

Tensor clip_grad_norm_(const std::vector<Tensor>& parameters, double max_norm) {
  // An infinite limit is the usual way to measure the norm only.
  if (!(max_norm >= 0)) fail("clip_grad_norm_: found max_norm = ", max_norm, ", expected at least 0");
  const NoGrad no_grad;
  Tensor squares = scalar(0.0);
  for (const Tensor& parameter : parameters) {
    if (const Tensor grad = parameter.grad(); grad.defined()) squares += sum(grad * grad);
  }
  Tensor total = sqrt(squares);
  const Tensor ratio = max_norm / (total + 1e-6), scale = where(ratio > 1, 1, ratio);
  for (const Tensor& parameter : parameters) {
    if (const Tensor grad = parameter.grad(); grad.defined()) parameter.set_grad(grad * scale);
  }
  return total;
}

void clip_grad_value_(const std::vector<Tensor>& parameters, double clip_value) {
  if (!(clip_value >= 0)) fail("clip_grad_value_: found clip_value = ", clip_value, ", expected at least 0");
  const NoGrad no_grad;
  for (const Tensor& parameter : parameters) {
    if (const Tensor grad = parameter.grad(); grad.defined())
      parameter.set_grad(where(grad < -clip_value, -clip_value, where(grad > clip_value, clip_value, grad)));
  }
}

}  // namespace gradcast::optim
