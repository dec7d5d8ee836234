#pragma once

#include "autograd/rules.h"
#include "autograd/value.h"

namespace gradcast::detail {

/// Under `DetectAnomaly`, an error if the op has made a NaN out of inputs that have none.
void check_for_new_nan(const OpCall& call, std::span<const Value> results);

/// Tells that check whose gradient is being computed.
class InGradientOf {
 public:
  explicit InGradientOf(OpKind kind);
  ~InGradientOf();
  InGradientOf(const InGradientOf&) = delete;
  InGradientOf& operator=(const InGradientOf&) = delete;

 private:
  OpKind outer_;
};

}  // namespace gradcast::detail
