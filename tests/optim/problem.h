#pragma once

#include <gradcast/optim.h>

#include "judges.h"

namespace testing {

/// A small nonlinear fit that is the same every time, with parameters of two, one and no axes. `b` starts as zeros.
struct Problem {
  explicit Problem(DType dtype = float64);

  Tensors parameters() const { return {w, b, gain}; }
  /// Clears the gradients, computes new ones and returns the loss.
  Tensor evaluate() const;
  void train(const optim::Optimizer& optimizer, int steps) const;

  /// The parameters' present values, as one list of numbers.
  std::vector<double> values() const;
  void copy_parameters(const Problem& other) const;

  /// Claims that Python's `code`, run on a fresh problem, ends in `results` and these parameters. In scope are `w`,
  /// `b`, `gain`, their list `p`, and `evaluate`; the code may set `results`.
  void claim_reached_by(const std::string& name, const std::string& code, const Tensors& results = {},
                        double tolerance = 1e-9) const;

  Tensor x, y, w, b, gain;
};

/// An optimizer for `Problem::parameters`, and the Python expression for the same.
struct OptimizerCase {
  std::string python;
  std::function<optim::Optimizer(const Tensors&)> make;
  double tolerance = 1e-9;
};

/// Every optimizer but L-BFGS: with its defaults, with each option changed, and with groups.
const std::vector<OptimizerCase>& optimizer_cases();
const std::vector<OptimizerCase>& lbfgs_cases();

/// Whether the names and all bits are equal.
bool same_state(const StateDict& a, const StateDict& b);

}  // namespace testing
