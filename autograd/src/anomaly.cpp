#include "anomaly.h"

#include <gradcast/autograd.h>
#include <gradcast/ops.h>

#include <algorithm>

#include "autograd/value.h"

namespace gradcast::detail {
namespace {

thread_local bool detecting = false;
thread_local OpKind gradient_of = OpKind::Leaf;

bool has_nan(const Value& value) {
  if (!is_floating_point(value.view.dtype)) return false;
  return any(isnan(make_leaf({value.view, value.storage, nullptr}))).item<bool>();
}

}  // namespace

void check_for_new_nan(const OpCall& call, std::span<const Value> results) {
  if (!detecting) return;
  detecting = false;  // The check is made of ops too.
  const bool is_new =
      std::any_of(results.begin(), results.end(), has_nan) &&
      std::none_of(call.in.begin(), call.in.end(), [](const Tensor& input) { return has_nan(value_of(input)); });
  detecting = true;
  if (!is_new) return;
  fail("anomaly: ", call.kind, gradient_of == OpKind::Leaf ? "" : message(", in the gradient of ", gradient_of, ","),
       " made the first NaN, in a result of shape ", results[0].view.sizes);
}

InGradientOf::InGradientOf(OpKind kind) : outer_(gradient_of) {
  if (outer_ == OpKind::Leaf) gradient_of = kind;  // Users know the fused op, not its parts.
}
InGradientOf::~InGradientOf() { gradient_of = outer_; }

}  // namespace gradcast::detail

gradcast::DetectAnomaly::DetectAnomaly() : before_(std::exchange(detail::detecting, true)) {}
gradcast::DetectAnomaly::~DetectAnomaly() { detail::detecting = before_; }
