#pragma once

#include <gradcast/ops/random.h>

namespace gradcast {

/// Normal distributions with the means `loc` and the standard deviations `scale`, which broadcast.
class GC_API Normal {
 public:
  Normal(const Operand& loc, const Operand& scale);

  /// `shape` is put before the shape of the parameters. Of the options, only the generator is used.
  Tensor sample(const Shape& shape = {}, const RandomOptions& options = {}) const;
  /// A sample through which gradients reach the parameters.
  Tensor rsample(const Shape& shape = {}, const RandomOptions& options = {}) const;
  Tensor log_prob(const Tensor& value) const;
  Tensor entropy() const;

  const Tensor& loc() const { return loc_; }
  const Tensor& scale() const { return scale_; }

 private:
  Tensor loc_, scale_;
};

/// A choice among the entries of the last axis.
class GC_API Categorical {
 public:
  static Categorical from_logits(const Tensor& logits);
  /// The weights need not add up to 1.
  static Categorical from_probs(const Tensor& weights);

  /// int64 choices, with `shape` before the other axes of the logits. Of the options, only the generator is used.
  Tensor sample(const Shape& shape = {}, const RandomOptions& options = {}) const;
  Tensor log_prob(const Tensor& value) const;
  Tensor entropy() const;

  /// Normalised: the log-probabilities.
  const Tensor& logits() const { return logits_; }
  Tensor probs() const;

 private:
  explicit Categorical(Tensor logits) : logits_(std::move(logits)) {}

  Tensor logits_;
};

}  // namespace gradcast
