#include <gradcast/ops/creation.h>

#include <algorithm>

#include "op_lowering.h"

namespace gradcast::detail::onnx {
namespace {

Names recurrent(const OpLowering& call) {
  ModelBuilder& model = call.model;
  const auto [cell, reverse] = call.get<Recurrence>();
  const std::optional<int64_t> hidden = constant_of(call.input(3).shape[1]);
  // ONNX has no such record; only the search for a differing op asks for it.
  const bool shows_record = std::count(call.graph.outputs.begin(), call.graph.outputs.end(), call.op.outputs[2]) > 0;
  if (!hidden || shows_record) return call.decomposed();

  // PyTorch's gates are (i, f, c, o) and (r, z, n); ONNX's are (i, o, f, c) and (z, r, n).
  const Ints gate_order = cell == Cell::LSTM ? Ints{0, 3, 1, 2} : cell == Cell::GRU ? Ints{1, 0, 2} : Ints{0};
  Ints rows;
  for (const int64_t gate : gate_order) {
    for (int64_t unit = 0; unit < *hidden; ++unit) rows.push_back(gate * *hidden + unit);
  }
  const Name row_order = model.constant(from_memory(rows.data(), {1, rows.size()}));
  const auto reordered = [&](int input) { return model.node("Gather", {call.in[input], row_order}); };
  const auto state = [&](int64_t index) { return model.node("Gather", {call.in[1], model.ints({index})}); };

  Names inputs{call.in[0], reordered(2), reordered(3),
               model.node("Concat", {reordered(4), reordered(5)}, {{"axis", 1}}), ""};
  AttributeList attributes{{"direction", reverse ? "reverse" : "forward"}, {"hidden_size", *hidden}};
  if (cell == Cell::LSTM) {
    inputs.insert(inputs.end(), {state(0), state(1)});
  } else {
    inputs.push_back(call.in[1]);
    attributes.push_back(cell == Cell::GRU ? Attribute{"linear_before_reset", 1}
                                           : Attribute{"activations", Names{cell == Cell::Tanh ? "Tanh" : "Relu"}});
  }
  const Names outputs = model.node(cell == Cell::LSTM  ? "LSTM"
                                   : cell == Cell::GRU ? "GRU"
                                                       : "RNN",
                                   inputs, attributes, cell == Cell::LSTM ? 3 : 2);
  return {model.node("Squeeze", {outputs[0], model.ints({1})}),
          cell == Cell::LSTM ? model.node("Concat", {outputs[1], outputs[2]}, {{"axis", 0}}) : outputs[1]};
}

}  // namespace

Names lower(RecurrentOp op, const OpLowering& call) {
  switch (op) {
    case RecurrentOp::Recurrent: return recurrent(call);
    case RecurrentOp::RecurrentGrad: return call.decomposed();
  }
  unknown_op();
}

}  // namespace gradcast::detail::onnx
