#include "support.h"

// Adam: (weight, average, square, step, grad, lr, beta1, beta2, eps, weight decay) to the new values of the first four.
// The step and the hyperparameters are 0-d float64.
namespace gradcast::detail {

ValueTypes infer(UpdateOp /*op*/, const OpCall& call) {
  const Tensor& weight = call.in[0];
  require_floats(call, 3);
  for (int moment_or_grad : {1, 2, 4})
    require_shape(call.kind, "a moment or the gradient", call.in[moment_or_grad], weight.shape());
  if (call.in[4].dtype() != weight.dtype())
    fail(call.kind, ": found a ", call.in[4].dtype(), " gradient for a ", weight.dtype(), " parameter");
  return {type_of(weight), type_of(weight), type_of(weight), type_of(call.in[3])};
}

Tensors gradient(UpdateOp /*op*/, const GradientCall& call) { return gradient_of_decomposition(call); }

Outputs decompose(UpdateOp /*op*/, const OpCall& call) {
  const Tensor &lr = call.in[5], &beta1 = call.in[6], &beta2 = call.in[7], &eps = call.in[8], &decay = call.in[9];
  const auto narrowed = [&](const Tensor& number) { return number.to(call.in[0].dtype()); };
  const bool decoupled = call.get<WeightDecay>() == WeightDecay::Decoupled;
  const Tensor weight = decoupled ? call.in[0] * narrowed(1 - lr * decay) : call.in[0];
  const Tensor grad = decoupled ? call.in[4] : call.in[4] + narrowed(decay) * weight;
  const Tensor step = call.in[3] + 1;
  const Tensor average = call.in[1] + narrowed(1 - beta1) * (grad - call.in[1]);
  const Tensor square = narrowed(beta2) * call.in[2] + narrowed(1 - beta2) * grad * grad;
  const Tensor root = sqrt(square) / narrowed(sqrt(1 - pow(beta2, step))) + narrowed(eps);
  return {weight - narrowed(lr / (1 - pow(beta1, step))) * average / root, average, square, step};
}

}  // namespace gradcast::detail
