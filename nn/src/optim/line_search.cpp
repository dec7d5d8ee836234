#include "line_search.h"

#include <algorithm>
#include <cmath>
#include <utility>

// Bracket, then zoom. The constants and safeguards are PyTorch's, so that both try the same points.
namespace gradcast::optim {
namespace {

/// The lowest point within [from, to] of the cubic through two points, or the middle if the cubic has none.
double cubic_minimum(const LinePoint& a, const LinePoint& b, double from, double to) {
  if (a.distance > b.distance) return cubic_minimum(b, a, from, to);
  const double width = b.distance - a.distance, bend = a.slope + b.slope - 3 * (b.loss - a.loss) / width;
  const double root = std::sqrt(bend * bend - a.slope * b.slope);
  const double lowest = b.distance - width * ((b.slope + root - bend) / (b.slope - a.slope + 2 * root));
  return std::isnan(lowest) ? (from + to) / 2 : std::clamp(lowest, from, to);
}

// False for a loss of NaN, which makes the search back away from it.
bool falls_enough(const Line& line, const LinePoint& point) {
  return point.loss <= line.start.loss + 1e-4 * point.distance * line.start.slope;
}

bool flattens_enough(const Line& line, const LinePoint& point) {
  return std::abs(point.slope) <= -0.9 * line.start.slope;
}

/// Narrows an interval that holds an acceptable point. `best` is its end with the lower loss.
LinePoint zoom(const Line& line, LinePoint best, LinePoint other, int64_t tries) {
  if (other.loss < best.loss) std::swap(best, other);
  bool was_near_end = false;
  for (; tries > 0 && std::abs(other.distance - best.distance) >= line.resolution; --tries) {
    const double from = std::min(best.distance, other.distance), to = std::max(best.distance, other.distance);
    double distance = cubic_minimum(best, other, from, to);
    // Points near an end hardly narrow the interval, so two in a row are not allowed.
    const double inside = std::clamp(distance, std::lerp(from, to, 0.1), std::lerp(from, to, 0.9));
    if (was_near_end || distance == from || distance == to) distance = inside;
    was_near_end = distance != inside;

    LinePoint point = line.evaluate(distance);
    if (!falls_enough(line, point) || point.loss >= best.loss) {
      other = point;
      if (other.loss < best.loss) std::swap(best, other);
      continue;
    }
    if (flattens_enough(line, point)) return point;
    if (point.slope * (other.distance - best.distance) >= 0) other = best;
    best = point;
  }
  return best;
}

}  // namespace

LinePoint search_strong_wolfe(const Line& line, double first_distance, int64_t max_tries) {
  LinePoint last = line.start, point = line.evaluate(first_distance);
  for (int64_t tries = 0; tries < max_tries; ++tries) {
    const bool too_far = !falls_enough(line, point) || (tries > 1 && point.loss >= last.loss);
    if (!too_far && flattens_enough(line, point)) return point;
    if (too_far || point.slope >= 0) return zoom(line, last, point, max_tries - tries);
    const double nearest = point.distance + 0.01 * (point.distance - last.distance);
    const double further = cubic_minimum(last, point, nearest, 10 * point.distance);
    last = std::exchange(point, line.evaluate(further));
  }
  return point.loss < line.start.loss ? point : line.start;
}

}  // namespace gradcast::optim
