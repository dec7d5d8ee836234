#include <gradcast/autograd.h>

#include "support.h"

// BatchNorm:         (x, weight, bias, mean, variance) to y.
// BatchNormTraining: (x, weight, bias) to (y, mean, variance); no gradient flows through the last two.
// BatchNormGrad:     (grad, x, weight, mean, variance) to the gradients of x, weight and bias.
namespace gradcast::detail {
namespace {

struct BatchStatistics {
  BatchStatistics(const Tensor& x, double eps)
      : axes(axes_but_channels(x.dim())),
        mean(x.mean(axes, true)),
        centred(x - mean),
        variance((centred * centred).mean(axes, true)),
        deviation(sqrt(variance + eps)),
        normalized(centred / deviation) {}

  Axes axes;
  Tensor mean, centred, variance, deviation, normalized;
};

void move_towards(const Tensor& running, const Tensor& target, double momentum) {
  running.assign(running * (1 - momentum) + target * momentum);
}

}  // namespace

ValueTypes infer(NormOp op, const OpCall& call) {
  require_floats(call);
  const Tensor& x = call.in[op == NormOp::BatchNormGrad ? 1 : 0];
  const ValueType channels{x.dtype(), {x.size(1)}};
  for (const Tensor& values : call.in.subspan(op == NormOp::BatchNormGrad ? 2 : 1)) {
    if (!require_equal(call.kind, values.shape(), channels.shape)) {
      fail(call.kind, ": the input of shape ", x.shape(), " has ", x.size(1),
           " channels, but the weights or statistics have shape ", values.shape());
    }
  }
  if (op == NormOp::BatchNorm) return {type_of(x)};
  return {type_of(x), channels, channels};
}

Tensors gradient(NormOp op, const GradientCall& call) {
  switch (op) {
    case NormOp::BatchNormTraining: {
      const Outputs grads = run_op_outputs(
          OpKind::BatchNormGrad, {call.grad(), call.in[0], call.in[1], call.out[1].detach(), call.out[2].detach()},
          call.attributes);
      return {grads.begin(), grads.end()};
    }
    case NormOp::BatchNorm:
    case NormOp::BatchNormGrad: return gradient_of_decomposition(call);
  }
  unknown_op();
}

Outputs decompose(NormOp op, const OpCall& call) {
  const double eps = call.get<Epsilon>().value;
  const int rank = call.in[0].dim();
  const auto input = [&](int index) { return along_axis(call.in[index], 1, rank); };
  switch (op) {
    case NormOp::BatchNorm: return {(call.in[0] - input(3)) * (input(1) / sqrt(input(4) + eps)) + input(2)};
    case NormOp::BatchNormTraining: {
      const BatchStatistics batch(call.in[0], eps);
      return {batch.normalized * input(1) + input(2), batch.mean.flatten(), batch.variance.flatten()};
    }
    case NormOp::BatchNormGrad: {
      // The statistics are computed again, so that higher gradients see how they depend on x.
      const BatchStatistics batch(call.in[1], eps);
      const Tensor &grad = call.in[0], aligned = grad * batch.normalized;
      const Tensor direct = grad - grad.mean(batch.axes, true) - batch.normalized * aligned.mean(batch.axes, true);
      return {direct * (input(2) / batch.deviation), aligned.sum(batch.axes), grad.sum(batch.axes)};
    }
  }
  unknown_op();
}

}  // namespace gradcast::detail

namespace gradcast {

using namespace detail;

Tensor batch_norm(const Tensor& x, const Tensor& running_mean, const Tensor& running_var, const Tensor& weight,
                  const Tensor& bias, const BatchNormOptions& options) {
  if (x.dim() < 2) fail("batch_norm: found an input of shape ", x.shape(), ", expected at least batch and channels");
  if (running_mean.defined() != running_var.defined() || (!options.training && !running_mean.defined())) {
    fail("batch_norm: expected both the running mean and the running variance", options.training ? ", or neither" : "");
  }
  const Tensor scale = weight.defined() ? weight : ones({x.size(1)}, x.dtype());
  const Tensor shift = bias.defined() ? bias : zeros({x.size(1)}, x.dtype());
  const Epsilon eps{options.eps};
  if (!options.training) return run_op(OpKind::BatchNorm, {x, scale, shift, running_mean, running_var}, eps);

  const Dim count = with_size(x.shape(), 1, 1).numel();
  if (sample(count) < 2)
    fail("batch_norm: training needs more than one value per channel, but the input has shape ", x.shape());
  const Outputs outputs = run_op_outputs(OpKind::BatchNormTraining, {x, scale, shift}, eps);
  if (running_mean.defined()) {
    require_shape(OpKind::BatchNorm, "the running mean", running_mean, {x.size(1)});
    require_shape(OpKind::BatchNorm, "the running variance", running_var, {x.size(1)});
    const NoGrad no_grad;
    move_towards(running_mean, outputs[1], options.momentum);
    move_towards(running_var, outputs[2] * count / (count - 1), options.momentum);
  }
  return outputs[0];
}

}  // namespace gradcast
