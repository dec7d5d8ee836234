#include <gradcast/autograd.h>
#include <gradcast/optim/clip_grad.h>

#include "master_weights.h"
#include "support.h"

namespace gradcast::optim {

using namespace detail;

Tensor clip_grad_norm_(const std::vector<Tensor>& parameters, double max_norm, double norm_type) {
  // An infinite limit is the usual way to measure the norm only.
  if (!(max_norm >= 0)) fail("clip_grad_norm_: found max_norm = ", max_norm, ", expected at least 0");
  if (!(norm_type > 0)) fail("clip_grad_norm_: found norm_type = ", norm_type, ", expected more than 0");
  const NoGrad no_grad;
  std::vector<Tensor> norms;
  for (const Tensor& parameter : parameters) {
    if (const Tensor grad = parameter.grad(); grad.defined()) norms.push_back(norm(widen_float16(grad), norm_type));
  }
  if (norms.empty()) return scalar(0.0);
  Tensor total = norm(stack(norms), norm_type);
  const Tensor scale = minimum(max_norm / (total + 1e-6), 1);
  for (const Tensor& parameter : parameters) {
    if (const Tensor grad = parameter.grad(); grad.defined()) parameter.set_grad(widen_float16(grad) * scale);
  }
  return total;
}

void clip_grad_value_(const std::vector<Tensor>& parameters, double clip_value) {
  if (!(clip_value >= 0)) fail("clip_grad_value_: found clip_value = ", clip_value, ", expected at least 0");
  const NoGrad no_grad;
  for (const Tensor& parameter : parameters) {
    if (const Tensor grad = parameter.grad(); grad.defined()) parameter.set_grad(clamp(grad, -clip_value, clip_value));
  }
}

}  // namespace gradcast::optim
