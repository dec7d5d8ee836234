#include <gradcast/autograd.h>

#include "support.h"

// Recurrent:     (x, state, weight_ih, weight_hh, bias_ih, bias_hh) to (y, last state, record). The record is flat: the
//                gates at each time, then h before each time, then an LSTM's c before each time or the hidden state's
//                share of a GRU's last gate.
// RecurrentGrad: (the same inputs, gradient of y, gradient of the last state, record) to the gradients of the gates'
//                shares from x, the state, weight_hh and bias_hh. Its decomposition does without the record.
namespace gradcast::detail {
namespace {

struct TimeStep {
  Tensors state, record;
};

TimeStep step(Cell cell, const Tensor& from_input, const Tensor& from_hidden, const Tensors& state) {
  switch (cell) {
    case Cell::Tanh:
    case Cell::ReLU: {
      const Tensor h = cell == Cell::Tanh ? tanh(from_input + from_hidden) : relu(from_input + from_hidden);
      return {{h}, {h, state[0]}};
    }
    case Cell::LSTM: {
      const Tensors sums = chunk(from_input + from_hidden, 4, 1);
      const Tensors gates{sigmoid(sums[0]), sigmoid(sums[1]), tanh(sums[2]), sigmoid(sums[3])};
      const Tensor c = gates[1] * state[1] + gates[0] * gates[2];
      return {{gates[3] * tanh(c), c}, {cat(gates, 1), state[0], state[1]}};
    }
    case Cell::GRU: {
      const Tensors x = chunk(from_input, 3, 1), h = chunk(from_hidden, 3, 1);
      const Tensor reset = sigmoid(x[0] + h[0]), keep = sigmoid(x[1] + h[1]), fresh = tanh(x[2] + reset * h[2]);
      return {{lerp(fresh, state[0], keep)}, {cat({reset, keep, fresh}, 1), state[0], h[2]}};
    }
  }
  unknown_op();
}

int record_parts(const Recurrence& settings) { return settings.gates() > 1 ? 3 : 2; }

Outputs unrolled(const Recurrence& settings, const Tensor& from_input, const Tensor& first_state, const Tensor& weight,
                 const Tensor& bias) {
  const int64_t steps =
      pinned_size(from_input.size(0), "a recurrent layer written out step by step (as its gradient is)");
  Tensors state = unbind(first_state);
  Tensors outputs(steps), record(steps * record_parts(settings));
  for (int64_t i = 0; i < steps; ++i) {
    const int64_t time = settings.reverse ? steps - 1 - i : i;
    const TimeStep next = step(settings.cell, from_input[time], linear(state[0], weight, bias), state);
    for (size_t part = 0; part < next.record.size(); ++part) record[part * steps + time] = next.record[part].flatten();
    state = next.state;
    outputs[time] = state[0];
  }
  return {stack(outputs), stack(state), cat(record)};
}

Outputs unrolled_gradients(const OpCall& call) {
  const bool create_graph = is_grad_enabled();
  const GradMode recording(true);
  Tensors inputs;
  for (const Tensor& input : {linear(call.in[0], call.in[2], call.in[4]), call.in[1], call.in[3], call.in[5]})
    inputs.push_back(run_op(OpKind::Identity, {input}).requires_grad_());
  const Outputs outputs = unrolled(call.get<Recurrence>(), inputs[0], inputs[1], inputs[2], inputs[3]);
  const Tensors grads =
      grad({outputs[0], outputs[1]}, inputs, {.grad_outputs = {call.in[6], call.in[7]}, .create_graph = create_graph});
  return {grads[0], grads[1], grads[2], grads[3]};
}

ValueTypes recurrent_types(const OpCall& call) {
  const Tensor& x = call.in[0];
  const Recurrence& settings = call.get<Recurrence>();
  const Dim hidden = call.in[3].size(1), span = hidden * settings.gates();
  require_shape(call.kind, "weight_hh", call.in[3], {span, hidden});
  if (!require_equal(call.kind, call.in[2].shape(), {span, x.size(2)})) {
    fail("recurrent: the input has ", x.size(2), " features, but weight_ih has shape ", call.in[2].shape(),
         ", expected ", Shape{span, x.size(2)});
  }
  require_shape(call.kind, "the state", call.in[1], {settings.states(), x.size(1), hidden});
  require_shape(call.kind, "bias_ih", call.in[4], {span});
  require_shape(call.kind, "bias_hh", call.in[5], {span});
  return {{x.dtype(), {x.size(0), x.size(1), hidden}},
          {x.dtype(), {settings.states(), x.size(1), hidden}},
          {x.dtype(), {x.size(0) * x.size(1) * (span + hidden * (record_parts(settings) - 1))}}};
}

}  // namespace

ValueTypes infer(RecurrentOp op, const OpCall& call) {
  require_floats(call);
  switch (op) {
    case RecurrentOp::Recurrent: return recurrent_types(call);
    case RecurrentOp::RecurrentGrad:
      return {{call.in[0].dtype(), with_size(call.in[0].shape(), 2, call.in[3].size(0))},
              type_of(call.in[1]),
              type_of(call.in[3]),
              type_of(call.in[5])};
  }
  unknown_op();
}

Tensors gradient(RecurrentOp op, const GradientCall& call) {
  if (op == RecurrentOp::RecurrentGrad) return gradient_of_decomposition(call);
  const Tensor &x = call.in[0], &weight_ih = call.in[2];
  const auto incoming = [&](int output) {
    return call.grads[output].defined() ? call.grads[output] : zeros_like(call.out[output]);
  };
  const Outputs grads = run_op_outputs(
      OpKind::RecurrentGrad,
      {x, call.in[1], weight_ih, call.in[3], call.in[4], call.in[5], incoming(0), incoming(1), call.out[2]},
      call.attributes);
  return {call.when_needed(0, [&] { return matmul(grads[0], weight_ih); }),
          grads[1],
          call.when_needed(2, [&] { return matmul(grads[0].flatten(0, 1).t(), x.flatten(0, 1)); }),
          grads[2],
          grads[0],
          grads[3]};
}

Outputs decompose(RecurrentOp op, const OpCall& call) {
  switch (op) {
    case RecurrentOp::Recurrent:
      return unrolled(call.get<Recurrence>(), linear(call.in[0], call.in[2], call.in[4]), call.in[1], call.in[3],
                      call.in[5]);
    case RecurrentOp::RecurrentGrad: return unrolled_gradients(call);
  }
  unknown_op();
}

}  // namespace gradcast::detail

gradcast::RecurrentResult gradcast::recurrent(Cell cell, const Tensor& x, const Tensor& state,
                                              const RecurrentWeights& weights, bool reverse) {
  using namespace detail;
  if (x.dim() != 3 || !require(at_least(x.size(0), 1), "recurrent"))
    fail("recurrent: found an input of shape ", x.shape(), ", expected [time, batch, features] with at least one step");
  const Tensor& weight_hh = weights.weight_hh;
  if (weight_hh.dim() != 2 || !require(at_least(weight_hh.size(1), 1), "recurrent"))
    fail("recurrent: weight_hh has shape ", weight_hh.shape(), ", expected [gates * hidden, hidden]");
  const Recurrence settings{cell, reverse};
  const auto or_zeros = [&](const Tensor& given, const Shape& shape) {
    return given.defined() ? given : zeros(shape, x.dtype());
  };
  const Outputs outputs = run_op_outputs(
      OpKind::Recurrent,
      {x, or_zeros(state, {settings.states(), x.size(1), weight_hh.size(1)}), weights.weight_ih, weight_hh,
       or_zeros(weights.bias_ih, {weight_hh.size(0)}), or_zeros(weights.bias_hh, {weight_hh.size(0)})},
      settings);
  return {outputs[0], outputs[1]};
}
