#pragma once

#include "testing.h"

namespace testing {

/// A seeded program that cuts, pads, reshapes and resizes a signal by amounts that it computes from its length.
class RandomProgram {
 public:
  explicit RandomProgram(int seed);

  /// A signal of shape [1, 2, length], in which no two elements are equal.
  static Tensor input(int64_t length);

  /// The program runs at this length.
  int64_t traced_length() const { return traced_length_; }
  Tensor operator()(const Tensor& x) const;
  const std::string& description() const { return description_; }

  /// One step, from the signal so far and the length of the program's input.
  using Step = std::function<Tensor(const Tensor& x, const Dim& n)>;

 private:
  int64_t traced_length_;
  std::vector<Step> steps_;
  std::string description_;
};

}  // namespace testing
