#pragma once

#include <gradcast/tensor.h>

namespace gradcast {

enum class Reduction { Mean, Sum, None };

struct LossOptions {
  Reduction reduction = Reduction::Mean;
};

/// The squared error. Shapes that differ are an error, because broadcasting them is nearly always a mistake.
Tensor mse_loss(const Tensor& input, const Tensor& target, const LossOptions& options = {});

struct NllLossOptions {
  Tensor weight{};  ///< One per class.
  int64_t ignore_index = -100;
  Reduction reduction = Reduction::Mean;
};

/// The negative log-probability of each target class. `input` is [classes], [batch, classes] or
/// [batch, classes, ...]; `target` has its shape without the classes.
Tensor nll_loss(const Tensor& input, const Tensor& target, const NllLossOptions& options = {});

struct CrossEntropyOptions {
  Tensor weight{};  ///< One per class.
  int64_t ignore_index = -100;
  Reduction reduction = Reduction::Mean;
  double label_smoothing = 0;
};

/// `nll_loss` of the log-softmax of `logits`. A floating-point `target` holds a probability for each class.
Tensor cross_entropy(const Tensor& logits, const Tensor& target, const CrossEntropyOptions& options = {});

}  // namespace gradcast
