#include <gradcast/autograd.h>
#include <gradcast/distributions.h>

#include <cmath>
#include <limits>

#include "ops/support.h"

namespace gradcast {

using namespace detail;

namespace {
constexpr double log_root_of_two_pi = 0.9189385332046728;
}

Normal::Normal(const Operand& loc, const Operand& scale) {
  const DType dtype = real_type(promoted_type(loc, scale));
  const Tensor centre = as_tensor(loc, dtype), spread = as_tensor(scale, dtype);
  const Shape shape = broadcast(OpKind::Normal, centre.shape(), spread.shape());
  const Device device = centre.device().is_cpu() ? spread.device() : centre.device();
  loc_ = centre.to(device).expand(shape);
  scale_ = spread.to(device).expand(shape);
}

Tensor Normal::rsample(const Shape& shape, const RandomOptions& options) const {
  return loc_ + scale_ * randn(joined(shape, loc_.shape()), {options.generator, loc_.dtype(), loc_.device()});
}

Tensor Normal::sample(const Shape& shape, const RandomOptions& options) const {
  const NoGrad no_grad;
  return rsample(shape, options);
}

Tensor Normal::log_prob(const Tensor& value) const {
  return -0.5 * square((value - loc_) / scale_) - log(scale_) - log_root_of_two_pi;
}
Tensor Normal::entropy() const { return log(scale_) + (0.5 + log_root_of_two_pi); }

Categorical Categorical::from_logits(const Tensor& logits) {
  if (logits.dim() == 0) fail("Categorical: found a 0-d tensor, expected the choices along the last axis");
  return Categorical(log_softmax(logits, -1));
}

Categorical Categorical::from_probs(const Tensor& weights) {
  const Tensor impossible = weights == 0;
  return from_logits(where(impossible, -INFINITY, log(where(impossible, 1, weights))));
}

Tensor Categorical::probs() const { return exp(logits_); }

Tensor Categorical::sample(const Shape& shape, const RandomOptions& options) const {
  const NoGrad no_grad;
  return multinomial(probs().expand(joined(shape, logits_.shape())), 1, true, options).squeeze(-1);
}

Tensor Categorical::log_prob(const Tensor& value) const {
  const Shape shape = broadcast(OpKind::Gather, value.shape(), part_of(logits_.shape(), 0, logits_.dim() - 1));
  return gather(logits_.expand(joined(shape, {logits_.size(-1)})), -1, value.to(int64).expand(shape).unsqueeze(-1))
      .squeeze(-1);
}

Tensor Categorical::entropy() const {
  const float lowest = logits_.dtype() == float16 ? -65504 : std::numeric_limits<float>::lowest();
  return -(probs() * clamp(logits_, lowest)).sum(-1);
}

}  // namespace gradcast
