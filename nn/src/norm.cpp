#include <gradcast/autograd.h>
#include <gradcast/nn/norm.h>
#include <gradcast/ops.h>

#include "kernels/message.h"

namespace gradcast::nn {
namespace {

template <class Norm>
void add_affine(Norm& norm, const Shape& shape) {
  norm.weight = Parameter(ones(shape), "weight");
  norm.bias = Parameter(zeros(shape), "bias");
}

template <class Norm>
void add_running_statistics(Norm& norm, int64_t num_features) {
  norm.running_mean = Buffer(zeros({num_features}), "running_mean");
  norm.running_var = Buffer(ones({num_features}), "running_var");
  norm.num_batches_tracked = Buffer(scalar(0), "num_batches_tracked");
}

}  // namespace

template <int Rank>
BatchNorm<Rank>::BatchNorm(int64_t num_features, const BatchNormOptions& options) : options(options) {
  if (options.affine) add_affine(*this, {num_features});
  if (options.track_running_stats) add_running_statistics(*this, num_features);
}

template <int Rank>
Tensor BatchNorm<Rank>::forward(const Tensor& x) const {
  if (x.dim() != Rank + 2 && !(Rank == 1 && x.dim() == 2)) {
    detail::fail("BatchNorm", Rank, "d: found an input of shape ", x.shape(), ", expected ", Rank == 1 ? "2 or " : "",
                 Rank + 2, " axes");
  }
  const bool tracks = running_mean.defined();
  Tensor y = batch_norm(x, running_mean, running_var, weight, bias,
                        {this->is_training() || !tracks, options.momentum, options.eps});
  if (this->is_training() && tracks) num_batches_tracked.assign(num_batches_tracked + 1);
  return y;
}

template struct BatchNorm<1>;
template struct BatchNorm<2>;
template struct BatchNorm<3>;

template <int Rank>
InstanceNorm<Rank>::InstanceNorm(int64_t num_features, const InstanceNormOptions& options) : options(options) {
  if (options.affine) add_affine(*this, {num_features});
  if (options.track_running_stats) add_running_statistics(*this, num_features);
}

template <int Rank>
Tensor InstanceNorm<Rank>::forward(const Tensor& x) const {
  if (x.dim() == Rank + 1) return forward(x.unsqueeze(0)).squeeze(0);
  if (x.dim() != Rank + 2) {
    detail::fail("InstanceNorm", Rank, "d: found an input of shape ", x.shape(), ", expected ", Rank + 1, " or ",
                 Rank + 2, " axes");
  }
  if (!running_mean.defined()) return instance_norm(x, weight, bias, options.eps);
  if (!this->is_training()) return batch_norm(x, running_mean, running_var, weight, bias, {.eps = options.eps});
  Tensor y = instance_norm(x, weight, bias, options.eps);
  // As in PyTorch, `num_batches_tracked` stays 0.
  const NoGrad no_grad;
  const Tensor rows = x.flatten(2);
  running_mean.assign(lerp(running_mean, rows.mean({0, 2}), options.momentum));
  running_var.assign(lerp(running_var, var(rows, 2).mean(0), options.momentum));
  return y;
}

template struct InstanceNorm<1>;
template struct InstanceNorm<2>;
template struct InstanceNorm<3>;

GroupNorm::GroupNorm(int64_t num_groups, int64_t num_channels, const GroupNormOptions& options)
    : num_groups(num_groups), options(options) {
  if (num_groups < 1 || num_channels % num_groups != 0)
    detail::fail("GroupNorm: ", num_channels, " channels cannot be split into ", num_groups, " groups");
  if (options.affine) add_affine(*this, {num_channels});
}

Tensor GroupNorm::forward(const Tensor& x) const { return group_norm(x, num_groups, weight, bias, options.eps); }

LayerNorm::LayerNorm(const Shape& normalized_shape, const LayerNormOptions& options)
    : normalized_shape(normalized_shape), options(options) {
  if (options.elementwise_affine) add_affine(*this, normalized_shape);
  if (!options.bias) bias = {};
}

Tensor LayerNorm::forward(const Tensor& x) const { return layer_norm(x, normalized_shape, weight, bias, options.eps); }

RMSNorm::RMSNorm(const Shape& normalized_shape, const RMSNormOptions& options)
    : normalized_shape(normalized_shape), options(options) {
  if (options.elementwise_affine) weight = Parameter(ones(normalized_shape), "weight");
}

Tensor RMSNorm::forward(const Tensor& x) const { return rms_norm(x, normalized_shape, weight, options.eps); }

}  // namespace gradcast::nn
