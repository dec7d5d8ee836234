#pragma once

#include <gradcast/tensor.h>

#include <functional>

namespace gradcast {

/// A loss or a metric: a function from a batch's output and target to one number, the mean over the batch.
class Measure {
 public:
  template <class Function>
  requires(!std::same_as<Function, Measure> && std::is_invocable_r_v<Tensor, Function&, const Tensor&, const Tensor&>)
      Measure(Function function)
      : function_(std::move(function)) {}
  /// A function such as `cross_entropy`, with its default options.
  template <class Options>
  Measure(Tensor (*function)(const Tensor&, const Tensor&, const Options&))
      : function_([function](const Tensor& output, const Tensor& target) { return function(output, target, {}); }) {}

  Tensor operator()(const Tensor& output, const Tensor& target) const { return function_(output, target); }

 private:
  std::function<Tensor(const Tensor&, const Tensor&)> function_;
};

struct AccuracyOptions {
  int64_t ignore_index = -100;
};

/// The share of samples whose largest logit is their target's, as float64. The arguments are those of `cross_entropy`.
GC_API Tensor accuracy(const Tensor& logits, const Tensor& target, const AccuracyOptions& options = {});

/// The share of logits that are positive just where their target, of the same shape, is above one half.
GC_API Tensor binary_accuracy(const Tensor& logits, const Tensor& target);

}  // namespace gradcast
