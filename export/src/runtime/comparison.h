#pragma once

#include <gradcast/tensor.h>

namespace gradcast::detail {

/// Compares tensors, and remembers the largest error that it let pass.
class Comparison {
 public:
  explicit Comparison(double tolerance) : tolerance_(tolerance) {}

  /// How the two differ, such as "is 2 at [0, 1], expected 3"; empty if they agree. Integers must be equal.
  std::string difference(const Tensor& found, const Tensor& expected);
  double largest_error() const { return largest_error_; }

 private:
  double tolerance_, largest_error_ = 0;
};

/// The same for the types and shapes alone.
std::string type_difference(const Tensor& found, const Tensor& expected);

}  // namespace gradcast::detail
