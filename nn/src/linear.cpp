#include <gradcast/nn/linear.h>

#include "default_init.h"

namespace gradcast::nn {

Linear::Linear(int64_t in_features, int64_t out_features, LinearOptions options)
    : weight(detail::default_parameter("weight", {out_features, in_features}, in_features)) {
  if (options.bias) bias = detail::default_parameter("bias", {out_features}, in_features);
}

Tensor Linear::forward(const Tensor& x) const { return linear(x, weight, bias); }

}  // namespace gradcast::nn
