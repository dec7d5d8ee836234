#pragma once

#include <gradcast/data.h>
#include <gradcast/loss.h>
#include <gradcast/nn.h>
#include <gradcast/optim.h>
#include <gradcast/train.h>

#include "testing.h"

namespace testing {

/// Rows of 4 numbers. The class is the position of the largest of the first 3.
inline data::Batch sample_rows(int64_t count, uint64_t seed = 0) {
  const Tensor x = randn({count, 4}, {Generator(seed)});
  return {x, x.narrow(1, 0, 3).argmax(1)};
}

/// Has parameters, buffers and random draws.
inline nn::Sequential sample_net() {
  const nn::Linear head(8, 3);  // It drew first in the run of the kept checkpoint.
  return nn::Sequential(nn::Linear(4, 8), nn::BatchNorm1d(8), nn::ReLU(), nn::Dropout(0.25), head);
}

inline void check_same_state(const StateDict& found, const StateDict& expected, double tolerance = 0) {
  REQUIRE(found.size() == expected.size());
  for (const auto& entry : expected) {
    INFO(entry.first);
    CHECK_CLOSE(found.at(entry.first), entry.second, tolerance);
  }
}

}  // namespace testing
