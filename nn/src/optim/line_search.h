#pragma once

#include <gradcast/tensor.h>

#include <functional>

namespace gradcast::optim {

/// The loss at some distance along a line, and its derivative along that line.
struct LinePoint {
  double distance = 0, loss = 0, slope = 0;
  Tensor grad{};
};

struct Line {
  LinePoint start;
  std::function<LinePoint(double distance)> evaluate;
  double resolution;  ///< Distances closer than this count as the same.
};

/// Looks for a point that meets the strong Wolfe conditions: the loss has fallen enough, and the slope has flattened
/// enough. After `first_distance` and `max_tries` other points, it settles for the best so far.
LinePoint search_strong_wolfe(const Line& line, double first_distance, int64_t max_tries);

}  // namespace gradcast::optim
