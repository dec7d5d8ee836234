#pragma once

#include "testing.h"

namespace testing {

/// A seeded function that records 5 to 50 ops, with diamonds, broadcasts, views and shared weights. Its values are
/// small and no result jumps on a rounding error, so two sound ways to compute it agree closely. Any
/// `RandomGraph::covering_seeds` seeds in a row use every kind of op but the random ones.
class RandomGraph {
 public:
  static constexpr int fewest_ops = 5, most_ops = 50, covering_seeds = 60;

  explicit RandomGraph(uint64_t seed);

  /// It may take gradients inside and assign buffers of its own, but gives the same results at each call.
  const TensorFunction& function() const { return function_; }
  /// Axis 0 of each is the batch. The function pins none of them.
  Tensors inputs(int64_t batch) const;
  /// The names of its steps, for a report.
  const std::string& description() const { return description_; }

 private:
  uint64_t seed_;
  std::vector<Shape> item_shapes_;
  TensorFunction function_;
  std::string description_;
};

}  // namespace testing
