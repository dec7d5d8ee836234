#include "autograd/replicas.h"
#include "support.h"

namespace gradcast::detail {

ValueTypes infer(ExchangeOp /*op*/, const OpCall& call) { return {type_of(call.in[0])}; }
Tensors gradient(ExchangeOp /*op*/, const GradientCall& call) { return {sum_over_ranks(call.grad())}; }
Outputs decompose(ExchangeOp /*op*/, const OpCall& /*call*/) { return {}; }

}  // namespace gradcast::detail
