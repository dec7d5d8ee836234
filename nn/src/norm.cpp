#include <gradcast/nn/norm.h>
#include <gradcast/ops.h>

#include "kernels/message.h"

namespace gradcast::nn {

template <int Rank>
BatchNorm<Rank>::BatchNorm(int64_t num_features, const BatchNormOptions& options) : options(options) {
  if (options.affine) {
    weight = Parameter(ones({num_features}), "weight");
    bias = Parameter(zeros({num_features}), "bias");
  }
  if (options.track_running_stats) {
    running_mean = Buffer(zeros({num_features}), "running_mean");
    running_var = Buffer(ones({num_features}), "running_var");
    num_batches_tracked = Buffer(scalar(0), "num_batches_tracked");
  }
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

}  // namespace gradcast::nn
