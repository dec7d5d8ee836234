#include <gradcast/autograd.h>

#include "support.h"

// The layers that differ between training and inference.
namespace gradcast::detail::importing::layers {
namespace {

bool file_trains_batch_norm(const Settings& settings) {
  if (settings.opset >= 14) return settings.flag("training_mode");
  if (settings.opset < 7) return !settings.flag("is_test");
  return settings.wants_output(1) || settings.wants_output(2) || settings.wants_output(3) || settings.wants_output(4);
}

void update_running(const Tensor& running, const Tensor& value) {
  if (!node_of(running).is_slot())
    fail("its running statistics are not initializers, so training cannot update them; leave train_batch_norm off");
  running.assign(value.reshape(running.shape()).to(running.dtype()));
}

Tensors batch_normalization(const Call& call) {
  const Tensor& given = input_of_rank(call, 0, 1, max_rank);
  const bool training = call.modes.batch_norm.value_or(file_trains_batch_norm(call));
  // Before opset 9, each cell of an image may have statistics of its own.
  const bool per_cell = call.opset < 9 && !call.flag("spatial", true) && (training || call[1].dim() > 1);
  Tensor x = given.dtype() == float16 ? given.to(float32) : given;
  x = given.dim() == 1 ? x.unsqueeze(1) : per_cell ? x.flatten(1) : x;
  const auto values = [&](size_t index) { return (per_cell ? call[index].flatten() : call[index]).to(x.dtype()); };
  const auto restored = [&](const Tensor& y) {
    return (y.dim() == given.dim() ? y : y.reshape(given.shape())).to(given.dtype());
  };
  const Epsilon eps{call.real("epsilon", 1e-5)};
  if (!training) {
    return {restored(run_op(OpKind::BatchNorm, {x, values(1), values(2), values(3), values(4)}, eps)), call[3], call[4],
            call[3], call[4]};
  }

  const Dim count = with_size(x.shape(), 1, 1).numel();
  if (!require(at_least(count, call.modes.batch_norm ? 2 : 1), "batch statistics"))
    fail("training needs more than one value per channel, but the input has shape ", given.shape());
  const Outputs batch = run_op_outputs(OpKind::BatchNormTraining, {x, values(1), values(2)}, eps);
  Tensors outputs{restored(batch[0])};
  const NoGrad no_grad;
  const double momentum = call.real("momentum", 0.9);
  const auto blended = [&](size_t index, const Tensor& target) {
    require_input_shape(call, index, call[1].shape());
    return values(index) * momentum + target * (1 - momentum);
  };
  for (size_t output = 1; output < 5; ++output) {
    const size_t statistic = 2 - output % 2;
    const Tensor& running = call[statistic + 2];
    if (!call.wants_output(output)) {
      outputs.emplace_back();
      continue;
    }
    const Tensor value = output < 3 ? blended(statistic + 2, batch[statistic]) : batch[statistic].detach();
    outputs.push_back(value.reshape(running.shape()).to(running.dtype()));
  }
  // The buffers move as PyTorch's do, towards the unbiased variance.
  if (call.modes.batch_norm) {
    update_running(call[3], blended(3, batch[1]));
    update_running(call[4], blended(4, batch[2] * count / (count - 1)));
  }
  return outputs;
}

bool file_trains_dropout(const Call& call) {
  return call.opset < 7 ? !call.flag("is_test") : call.has_input(2) && call.number(2) != 0;
}

Tensors drop_out(const Call& call) {
  const Tensor& x = call[0];
  const bool training = call.modes.dropout ? *call.modes.dropout : file_trains_dropout(call);
  const double ratio = !training ? 0 : call.has_input(1) ? call.number(1) : call.real("ratio", 0.5);
  if (!(ratio >= 0 && ratio < 1)) fail("found the ratio ", ratio, ", expected at least 0 and less than 1");
  const DType mask_type = call.opset < 10 ? x.dtype() : boolean;
  if (ratio == 0) return {x, call.wants_output(1) ? ones(x.shape(), mask_type) : Tensor()};
  if (call.modes.dropout && !call.wants_output(1)) return {dropout(x, ratio)};
  // The fused op cannot be exported, and a file that drops by itself must go on doing so.
  const Tensor kept = rand(x.shape(), {.device = x.device()}) >= ratio;
  return {x * (kept.to(x.dtype()) * (1 / (1 - ratio))), kept.to(mask_type)};
}

constexpr Operator training_mode_table[] = {
    {"BatchNormalization", batch_normalization, 0, inputs(3, 4)},
    {"Dropout", drop_out, inputs(1, 2)},
};

}  // namespace

Operators training_mode_operators() { return training_mode_table; }

}  // namespace gradcast::detail::importing::layers
