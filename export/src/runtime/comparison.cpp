#include "comparison.h"

#include <algorithm>
#include <cmath>

#include "autograd/value.h"

namespace gradcast::detail {
namespace {

template <class Number>
std::string element_difference(const std::vector<Number>& found, const std::vector<Number>& expected, size_t at,
                               Sizes index) {
  int64_t rest = static_cast<int64_t>(at);
  for (int axis = index.size(); axis-- > 0;) rest /= std::exchange(index[axis], rest % index[axis]);
  return message("is ", found[at], " at ", index, ", expected ", expected[at]);
}

template <class Integer>
std::string integer_difference(const Tensor& found, const Tensor& expected) {
  const auto ours = expected.to_vector<Integer>(), theirs = found.to_vector<Integer>();
  const size_t at = std::mismatch(ours.begin(), ours.end(), theirs.begin()).first - ours.begin();
  return at == ours.size() ? "" : element_difference(theirs, ours, at, sizes_of(found));
}

double error_of(double found, double expected) {
  if (found == expected || (std::isnan(found) && std::isnan(expected))) return 0;
  if (!std::isfinite(found) || !std::isfinite(expected)) return INFINITY;
  return std::abs(found - expected) / (1 + std::abs(expected));
}

}  // namespace

std::string type_difference(const Tensor& found, const Tensor& expected) {
  if (found.dtype() == expected.dtype() && sizes_of(found) == sizes_of(expected)) return "";
  return message("is ", found.dtype(), " ", found.shape(), ", expected ", expected.dtype(), " ", expected.shape());
}

std::string Comparison::difference(const Tensor& found, const Tensor& expected) {
  if (std::string types = type_difference(found, expected); !types.empty()) return types;
  if (found.dtype() == uint64) return integer_difference<uint64_t>(found, expected);
  if (!is_floating_point(found.dtype())) return integer_difference<int64_t>(found, expected);
  const auto ours = expected.to_vector<double>(), theirs = found.to_vector<double>();
  double largest = 0;
  size_t worst = 0;
  for (size_t i = 0; i < ours.size(); ++i) {
    const double error = error_of(theirs[i], ours[i]);
    if (error > largest) worst = i;
    largest = std::max(largest, error);
  }
  if (largest > tolerance_) return element_difference(theirs, ours, worst, sizes_of(found));
  largest_error_ = std::max(largest_error_, largest);
  return "";
}

}  // namespace gradcast::detail
