#pragma once

#include <map>

#include "testing.h"

// The pieces that random graphs are made of. Each is one op, or a few that keep its arguments in a safe range.
namespace testing {

/// A graph's parameters and buffers. Steps that ask for the same shape and number share one.
class WeightStore {
 public:
  explicit WeightStore(uint64_t seed) : generator_(seed) {}
  Tensor parameter(const Shape& shape, int number);
  Tensor buffer(const Shape& shape);

 private:
  Generator generator_;
  std::map<std::pair<std::vector<int64_t>, int>, Tensor> slots_;
};

/// A step's random settings. They are drawn beforehand, so the order in which C++ evaluates arguments cannot matter.
struct Choices {
  int axis = 0;   ///< Any axis of `x`.
  int inner = 1;  ///< One of its fixed axes.
  bool flag = false;
  int count = 1;    ///< 1 to 3.
  int variant = 0;  ///< 0 to 3.
  int weights = 0;  ///< Which of two sets of weights to use.
};

/// Both tensors are float32. `x` has 2 to 4 axes, of which only the first may be dynamic, and `y` broadcasts to it.
struct Operands : Choices {
  Tensor x, y;
  WeightStore* store = nullptr;

  int64_t size(int fixed_axis) const;
  Tensor weight(const Shape& shape, int number = 0) const { return store->parameter(shape, 2 * number + weights); }
};

enum class Accuracy {
  Exact,    ///< Gives the same bits everywhere if its operands have them.
  Rounds,   ///< Small differences in its operands or its arithmetic stay small.
  Decides,  ///< Exact, and needs exact operands, since its result jumps.
  Jumps,    ///< Needs exact operands, and rounds.
};

struct Step {
  const char* name;
  Accuracy accuracy;
  Tensor (*apply)(const Operands&);  ///< It may fail, or pin the batch, on shapes that do not suit it.
  int rank;                          ///< That `x` must have; 0 for any.
};

const std::vector<Step>& random_steps();

}  // namespace testing
