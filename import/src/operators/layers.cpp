#include "operators.h"

namespace gradcast::detail::importing {
namespace {

constexpr Operator table[] = {
    {"MatMul", [](const Call& call) -> Tensors { return {matmul(call[0], call[1])}; }},
};

}  // namespace

Operators layer_operators() { return table; }

}  // namespace gradcast::detail::importing
