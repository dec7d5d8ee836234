#include "operators.h"

namespace gradcast::detail::importing {
namespace {

template <Tensor (*function)(const Tensor&)>
Tensors unary(const Call& call) {
  return {function(call[0])};
}

constexpr Operator table[] = {
    {"Relu", unary<relu>},
};

}  // namespace

Operators elementwise_operators() { return table; }

}  // namespace gradcast::detail::importing
