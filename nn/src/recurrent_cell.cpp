#include <gradcast/nn/recurrent_cell.h>
#include <gradcast/ops.h>

#include "autograd/sizes.h"
#include "kernels/message.h"
#include "recurrent_support.h"

namespace gradcast::nn {

using namespace detail;

RecurrentCell::RecurrentCell(Cell cell, int64_t input_size, int64_t hidden_size, bool bias)
    : RecurrentWeights(recurrent_weights(cell, input_size, hidden_size, bias)), cell_(cell) {}

Tensor RecurrentCell::step(const Tensor& x, const std::vector<Tensor>& states) const {
  const std::string layer = message(layer_name(cell_), "Cell");
  const Dim features = weight_ih.size(1), hidden = weight_hh.size(1);
  if ((x.dim() != 1 && x.dim() != 2) || !require_equal(OpKind::Recurrent, x.size(-1), features))
    fail(layer, ": found an input of shape ", x.shape(), ", expected [batch, ", features, "] or [", features, "]");
  const bool batched = x.dim() == 2;
  const Dim batch = batched ? x.size(0) : Dim(1);
  Tensor state;
  if (has_states(layer, states, batched ? Shape{batch, hidden} : Shape{hidden}))
    state = batched ? stack(states) : stack(states).unsqueeze(1);
  state = recurrent(cell_, x.reshape({1, batch, features}), state, *this).state;
  return batched ? state : state.squeeze(1);
}

RNNCell::RNNCell(int64_t input_size, int64_t hidden_size, const RNNCellOptions& options)
    : RecurrentCell(plain_cell(options.nonlinearity), input_size, hidden_size, options.bias) {}

GRUCell::GRUCell(int64_t input_size, int64_t hidden_size, const CellOptions& options)
    : RecurrentCell(Cell::GRU, input_size, hidden_size, options.bias) {}

LSTMCell::LSTMCell(int64_t input_size, int64_t hidden_size, const CellOptions& options)
    : RecurrentCell(Cell::LSTM, input_size, hidden_size, options.bias) {}

LSTMState LSTMCell::forward(const Tensor& x, const LSTMState& state) const {
  const Tensor next = step(x, {std::get<0>(state), std::get<1>(state)});
  return {next[0], next[1]};
}

}  // namespace gradcast::nn
