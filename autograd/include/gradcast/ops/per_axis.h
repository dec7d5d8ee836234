#pragma once

#include <gradcast/inline_vector.h>

#include <cstdint>

namespace gradcast {

/// A setting of a sliding window: one number for all spatial axes, or one for each, as in `{3, 5}`.
class PerAxis : public InlineVector<int64_t, 3> {
 public:
  PerAxis() = default;
  PerAxis(int64_t all) : InlineVector{all} {}
  PerAxis(std::initializer_list<int64_t> each) : InlineVector(each) {}
};

}  // namespace gradcast
