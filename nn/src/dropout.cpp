#include <gradcast/nn/dropout.h>
#include <gradcast/ops.h>

#include "kernels/message.h"

namespace gradcast::nn {

Tensor Dropout2d::forward(const Tensor& x) const {
  if (x.dim() != 3 && x.dim() != 4)
    detail::fail("Dropout2d: found an input of shape ", x.shape(), ", expected 3 or 4 axes");
  if (!is_training()) return x;
  Shape channels{x.size(0), x.size(1)};
  while (channels.size() < x.dim()) channels.push_back(1);
  return x * dropout(ones(channels, x.dtype()), p);
}

}  // namespace gradcast::nn
