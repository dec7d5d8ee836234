#include <gradcast/ops.h>
#include <gradcast/train/metrics.h>

#include "kernels/message.h"

namespace gradcast {

using detail::fail;

Tensor accuracy(const Tensor& logits, const Tensor& target, const AccuracyOptions& options) {
  const int class_axis = logits.dim() > 1 ? 1 : 0;
  if (logits.dim() == 0 || logits.size(class_axis) < 2) {
    fail("accuracy: found logits of shape ", logits.shape(), ", expected at least 2 classes; use binary_accuracy");
  }
  const bool has_probabilities = is_floating_point(target.dtype());
  const Tensor predicted = logits.argmax(class_axis);
  const Shape expected = has_probabilities ? logits.shape() : predicted.shape();
  if (target.shape() != expected) {
    fail("accuracy: found ", target.dtype(), " targets of shape ", target.shape(), " for logits of shape ",
         logits.shape(), ", expected ", expected);
  }
  const Tensor classes = has_probabilities ? target.argmax(class_axis) : target.to(int64);
  const Tensor counted = (classes != options.ignore_index).to(float64);
  return sum((predicted == classes) * counted) / sum(counted);
}

Tensor binary_accuracy(const Tensor& logits, const Tensor& target) {
  if (target.shape() != logits.shape()) {
    fail("binary_accuracy: found targets of shape ", target.shape(), ", expected the logits' shape ", logits.shape());
  }
  return ((logits > 0) == (target > 0.5)).to(float64).mean();
}

}  // namespace gradcast
