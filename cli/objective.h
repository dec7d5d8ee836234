#pragma once

#include <gradcast/train/metrics.h>

#include "specs.h"

namespace gradcast::cli {

/// A loss, and what goes with it.
struct Objective {
  Measure loss;
  std::map<std::string, Measure> metrics{};
  std::optional<int> class_axis{};  ///< Of the output, for a loss whose targets may be class numbers.
  bool takes_labels = false;
  std::string included_operator{};  ///< The activation that the loss applies itself, such as "Softmax".
};

Objective objective_for(const LossArguments& arguments);

}  // namespace gradcast::cli
