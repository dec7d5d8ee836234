#include "autograd/trace.h"
#include "recurrent_cell.h"

// RNN, GRU and LSTM: the fused op where they are what PyTorch defines, otherwise step by step, which fixes the length.
namespace gradcast::detail::importing::layers {
namespace {

enum RecurrentInput { Sequence, InputWeights, HiddenWeights, Biases, Lengths, FirstH, FirstC, Peepholes };

int direction_count(const Settings& settings) { return settings.text("direction", "") == "bidirectional" ? 2 : 1; }

/// Swaps the batch with the axis before it where the file has the batch first.
Tensor in_layout(const Call& call, const Tensor& x) { return call.flag("layout") ? x.transpose(0, 1) : x; }

/// One direction's inputs, in ONNX's gate order.
struct Direction {
  Direction(const Call& call, const Tensor& x, int index)
      : cell(call, index), reverse(index == 1 || call.text("direction", "") == "reverse") {
    const int count = direction_count(call);
    const Dim hidden = input_of_rank(call, HiddenWeights, 3).size(2), span = hidden * cell.gates();
    if (call.has("hidden_size") && !require_equal(OpKind::Recurrent, hidden, call.integer("hidden_size")))
      fail("hidden_size is ", call.integer("hidden_size"), ", but input 2 has shape ", call[HiddenWeights].shape());
    const auto own = [&](size_t input, const Shape& shape) {
      require_input_shape(call, input, joined({count}, shape));
      return count == 1 ? call[input].reshape(shape) : call[input][index];
    };
    weights = {own(InputWeights, {span, x.size(2)}), own(HiddenWeights, {span, hidden})};
    if (call.has_input(Biases)) {
      const Tensor both = own(Biases, {span * 2});
      weights.bias_ih = both.narrow(0, 0, span);
      weights.bias_hh = both.narrow(0, span, span);
    }
    if (call.has_input(Peepholes)) peepholes = own(Peepholes, {hidden * 3});
    for (size_t input = FirstH; input <= (cell.gates() == 4 ? FirstC : FirstH); ++input) {
      if (!call.has_input(input)) {
        state.push_back(zeros({1, x.size(1), hidden}, x.dtype()));
        continue;
      }
      require_input_shape(call, input,
                          call.flag("layout") ? Shape{x.size(1), count, hidden} : Shape{count, x.size(1), hidden});
      const Tensor all = in_layout(call, call[input]);
      state.push_back(count == 1 ? all : all.narrow(0, index, 1));
    }
  }

  RecurrentCell cell;
  bool reverse;
  RecurrentWeights weights;
  Tensor peepholes;
  Tensors state;  ///< Each is [1, batch, hidden].
};

// ONNX's gates are (i, o, f, c) and (z, r, n); PyTorch's are (i, f, c, o) and (r, z, n).
Tensor in_fused_order(const Tensor& x, int gates) {
  if (gates == 1 || !x.defined()) return x;
  const Tensor by_gate = x.reshape(joined({gates}, with_size(x.shape(), 0, x.size(0) / gates)));
  return index_select(by_gate, 0, following(tensor(gates == 4 ? Ints{0, 2, 3, 1} : Ints{1, 0, 2}))).reshape(x.shape());
}

RecurrentResult run_fused(const Direction& direction, Cell cell, const Tensor& x, bool from_zero) {
  RecurrentWeights weights = direction.weights;
  for (Tensor* weight : {&weights.weight_ih, &weights.weight_hh, &weights.bias_ih, &weights.bias_hh})
    *weight = in_fused_order(*weight, direction.cell.gates());
  const Tensor state = from_zero ? Tensor() : cell == Cell::LSTM ? cat(direction.state) : direction.state[0];
  return recurrent(cell, x, state, weights, direction.reverse);
}

// Past its length, a sequence keeps its state and gives zeros.
RecurrentResult run_in_steps(const Direction& direction, const Tensor& x, const Tensor& lengths, Budget& budget) {
  const int64_t steps =
      bounded("the length", pinned_size(x.size(0), "a recurrent layer written out step by step"), 1, 1 << 16);
  if (Trace::active() != nullptr) budget.spend_on_recorded_steps(steps);
  const RecurrentWeights& weights = direction.weights;
  const Tensor from_input = linear(x, weights.weight_ih, weights.bias_ih);
  const Tensor bias = weights.bias_hh.defined() ? weights.bias_hh : zeros({from_input.size(2)}, x.dtype());
  Tensors state, outputs(steps);
  for (const Tensor& part : direction.state) state.push_back(part[0]);
  for (int64_t i = 0; i < steps; ++i) {
    const int64_t time = direction.reverse ? steps - 1 - i : i;
    Tensors next = direction.cell.step(from_input[time], state, weights.weight_hh, bias, direction.peepholes);
    outputs[time] = next[0];
    if (lengths.defined()) {
      const Tensor running = lengths.unsqueeze(1) > time;
      outputs[time] = where(running, next[0], 0);
      for (size_t part = 0; part < next.size(); ++part) next[part] = where(running, next[part], state[part]);
    }
    state = std::move(next);
  }
  return {stack(outputs), stack(state)};
}

Tensors recurrent_layer(const Call& call) {
  const Tensor x = in_layout(call, input_of_rank(call, Sequence, 3));
  if (call.has_input(Lengths)) require_input_shape(call, Lengths, {x.size(1)});
  Tensors parts[3];
  for (int index = 0; index < direction_count(call); ++index) {
    const Direction direction(call, x, index);
    const std::optional<Cell> cell = direction.cell.fused();
    const RecurrentResult result =
        cell && !call.has_input(Lengths) && !call.has_input(Peepholes)
            ? run_fused(direction, *cell, x, !call.has_input(FirstH) && !call.has_input(FirstC))
            : run_in_steps(direction, x, call.optional(Lengths), call.known.budget);
    parts[0].push_back(result.output.unsqueeze(1));
    for (size_t part = 0; part < direction.state.size(); ++part)
      parts[part + 1].push_back(result.state.narrow(0, part, 1));
  }
  Tensors outputs(3);
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (!call.wants_output(i) || parts[i].empty()) continue;
    const Tensor both = parts[i].size() == 1 ? parts[i][0] : cat(parts[i], i == 0 ? 1 : 0);
    outputs[i] = i == 0 && call.flag("layout") ? both.permute({2, 0, 1, 3}) : i == 0 ? both : in_layout(call, both);
  }
  return outputs;
}

std::string recurrent_refusal(const Settings& settings) {
  const RecurrentCell fails_for_unknown_activations(settings, direction_count(settings) - 1);
  return unless_among(settings, "direction", {"forward", "reverse", "bidirectional"});
}

// First states are not `untrained`: an encoder may reach the loss through them alone.
constexpr Operator recurrent_table[] = {
    {"GRU", widened<recurrent_layer>, 0, 0, recurrent_refusal},
    {"LSTM", widened<recurrent_layer>, 0, 0, recurrent_refusal},
    {"RNN", widened<recurrent_layer>, 0, 0, recurrent_refusal},
};

}  // namespace

Operators recurrent_operators() { return recurrent_table; }

}  // namespace gradcast::detail::importing::layers
