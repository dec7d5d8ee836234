#include "layer_table.h"

using namespace testing;
using namespace gradcast::nn;

namespace {

/// Never the first key, since PyTorch gives NaN to a query that sees none.
Tensor hidden_keys(const Shape& shape) { return (rand(shape) < 0.4) & (arange(shape.back()) > 0); }

/// A causal convolution and a GRU, each with its state passed in and out.
struct Streaming : Module<Streaming> {
  std::tuple<Tensor, Tensor, Tensor> forward(const Tensor& x, const Tensor& past, const Tensor& h) const {
    const Tensor samples = cat({past, x}, 2);
    const auto [y, next] = gru(conv(samples).transpose(1, 2), h);
    return {y, samples.narrow(2, -2, 2), next};
  }

  Conv1d conv{2, 3, 3};
  GRU gru{3, 4, {.batch_first = true}};
  GC_MEMBERS(conv, gru);
};

}  // namespace

JUDGED_CASE("recurrent layers") {
  layer_case("nn.RNN(3, 4)", RNN(3, 4), {{T, B, 3}}, "net(x)");
  layer_case("nn.RNN(3, 4, 2, 'relu', False, True, 0, True)", RNN(3, 4, {2, Nonlinearity::ReLU, false, true, 0, true}),
             {{B, T, 3}, {4, B, 4}}, "net(x, y)");
  layer_case("nn.GRU(3, 4)", GRU(3, 4), {{T, B, 3}, {1, B, 4}}, "net(x, y)");
  layer_case("nn.GRU(3, 4, 2, bidirectional=True)", GRU(3, 4, {.num_layers = 2, .bidirectional = true}), {{T, B, 3}},
             "net(x)");
  layer_case("nn.GRU(3, 4, 2, False, True)", GRU(3, 4, {2, false, true}), {{T, 3}, {2, 4}}, "net(x, y)");
  layer_case("nn.LSTM(3, 4, batch_first=True)", LSTM(3, 4, {.batch_first = true}), {{B, T, 3}}, "net(x)");
  layer_case("nn.LSTM(3, 5, 2, bidirectional=True)", LSTM(3, 5, {.num_layers = 2, .bidirectional = true}),
             {{T, B, 3}, {4, B, 5}, {4, B, 5}}, "net(x, (y, z))");
  layer_case("nn.LSTM(3, 4)", LSTM(3, 4), {{T, 3}, {1, 4}, {1, 4}}, "net(x, (y, z))");
  // A probability of 1 shows where dropout acts without any randomness.
  layer_case("nn.LSTM(3, 4, 2, dropout=1)", LSTM(3, 4, {.num_layers = 2, .dropout = 1}), {{T, B, 3}}, "net(x)");
}

JUDGED_CASE("recurrent cells") {
  layer_case("nn.RNNCell(3, 4)", RNNCell(3, 4), {B, 3});
  layer_case("nn.RNNCell(3, 4, False, 'relu')", RNNCell(3, 4, {false, Nonlinearity::ReLU}), {{3}, {4}}, "net(x, y)");
  layer_case("nn.GRUCell(3, 4)", GRUCell(3, 4), {{B, 3}, {B, 4}}, "net(x, y)");
  layer_case("nn.LSTMCell(3, 4)", LSTMCell(3, 4), {{B, 3}, {B, 4}, {B, 4}}, "net(x, (y, z))");
  layer_case("nn.LSTMCell(3, 4, False)", LSTMCell(3, 4, {.bias = false}), {{3}}, "net(x)");
}

JUDGED_CASE("an LSTM's gates are in PyTorch's order, and in ONNX's in the file") {
  const LSTM lstm(1, 1, {.batch_first = true});
  for (const Tensor& parameter : lstm.parameters()) init::zeros_(parameter);
  lstm.weights[0].weight_ih.assign(tensor({1.0, 2.0, 3.0, 4.0}, {4, 1}));
  const Tensor x = ones({1, 1, 1}), zero = zeros({1, 1, 1}), h = full({1, 1, 1}, 0.6103203);
  const auto [output, state] = lstm(x, {zero, zero});
  CHECK_CLOSE(output, h, 1e-6);
  claim(OnnxClaim{"LSTM gate order",
                  export_to_json(lstm, {x, zero, zero}),
                  {{{x, zero, zero}, {h, h, std::get<1>(state)}}},
                  "ops.count('LSTM') == 1 and 'weight_ih_l0' in initializers",
                  1e-6});
}

JUDGED_CASE("a GRU's reset gate scales the hidden bias too") {
  const GRU gru(1, 1, {.batch_first = true});
  for (const Tensor& parameter : gru.parameters()) init::zeros_(parameter);
  gru.weights[0].bias_hh.assign(tensor({0.0, 0.0, 2.0}));
  // Both gates are a half, so h is tanh(2 / 2) / 2.
  const Tensor x = ones({1, 1, 1}), h = full({1, 1, 1}, 0.3807971);
  CHECK_CLOSE(std::get<0>(gru(x)), h, 1e-6);
  claim(OnnxClaim{"GRU hidden bias", export_to_json(gru, {x}), {{{x}, {h, h}}}, "ops.count('GRU') == 1", 1e-6});
}

JUDGED_CASE("a GRU and a causal convolution stream in blocks of any length") {
  manual_seed(1);
  const Streaming net;
  const NoGrad no_grad;
  OnnxClaim onnx{"streaming",
                 export_to_json(net, {zeros({2, 2, 5}), zeros({2, 2, 2}), zeros({1, 2, 4})},
                                {.input_names = {"x", "past", "h"}, .dynamic_axes = {{"x", {{2, "time"}}}}}),
                 {},
                 "inputs == {'x': ['batch', 2, 'time'], 'past': ['batch', 2, 2], 'h': [1, 'batch', 4]}"};
  const int length = 70;
  const Tensor signal = randn({1, 2, length}), whole = std::get<0>(net(signal, zeros({1, 2, 2}), zeros({1, 1, 4})));
  for (const int block : {1, 7, 64}) {
    Tensor past = zeros({1, 2, 2}), h = zeros({1, 1, 4});
    for (int start = 0; start < length; start += block) {
      const Tensor x = slice(signal, 2, start, start + block), part = slice(whole, 1, start, start + block);
      const auto [y, next_past, next_h] = net(x, past, h);
      CHECK_CLOSE(y, part);
      onnx.runs.push_back({{x, past, h}, {part, next_past, next_h}});
      past = next_past;
      h = next_h;
    }
  }
  claim(onnx);
}

JUDGED_CASE("multi-head attention") {
  using Net = const MultiheadAttention&;
  using In = const Tensors&;
  const MultiheadAttention plain(6, 2), first(6, 3, {.batch_first = true});
  const std::string torch_plain = "nn.MultiheadAttention(6, 2)",
                    torch_first = "nn.MultiheadAttention(6, 3, batch_first=True)";
  layer_case(torch_plain, plain, {{T, B, 6}, {S, B, 6}, {S, B, 6}}, "net(x, y, z)");
  layer_case(torch_first, first, {{T, 6}, {S, 6}, {S, 6}}, "net(x, y, z)");
  layer_case("nn.MultiheadAttention(6, 2, bias=False, kdim=3, vdim=5)",
             MultiheadAttention(6, 2, {.bias = false, .kdim = 3, .vdim = 5}), {{T, B, 6}, {S, B, 3}, {S, B, 5}},
             "net(x, y, z)");
  layer_case("nn.MultiheadAttention(6, 2, dropout=1)", MultiheadAttention(6, 2, {.dropout = 1}),
             {{T, B, 6}, {S, B, 6}, {S, B, 6}}, "net(x, y, z)");
  layer_case(
      torch_first, first, {{B, T, 6}}, "net(x, x, x, None, False, torch.ones(6, 6).triu(1) > 0)[0]",
      [](Net net, In in) { return std::get<0>(net(in[0], in[0], in[0], {.need_weights = false, .is_causal = true})); });
  layer_case(torch_plain, plain, {{T, 6}, {hidden_keys, {T}}, {hidden_keys, {2, T, T}}},
             "net(x, x, x, y, True, z, False)", [](Net net, In in) {
               return net(in[0], in[0], in[0], {in[1], true, in[2], false});
             });
  layer_case(torch_first, first, {{2, T, 6}, {2, T}, {6, T, T}}, "net(x, x, x, y, True, z)",
             [](Net net, In in) { return net(in[0], in[0], in[0], {.key_padding_mask = in[1], .attn_mask = in[2]}); });
  layer_case("nn.MultiheadAttention(6, 2, add_bias_kv=True, add_zero_attn=True)",
             MultiheadAttention(6, 2, {.add_bias_kv = true, .add_zero_attn = true}),
             {{T, B, 6}, {S, B, 6}, {hidden_keys, {B, S}}, {hidden_keys, {T, S}}}, "net(x, y, y, z, True, w)",
             [](Net net, In in) { return net(in[0], in[1], in[1], {.key_padding_mask = in[2], .attn_mask = in[3]}); });
}

JUDGED_CASE("transformer encoder layers") {
  using Net = const TransformerEncoderLayer&;
  layer_case("nn.TransformerEncoderLayer(6, 2, 8, 0)", TransformerEncoderLayer(6, 2, {8, 0}), {T, B, 6});
  layer_case("nn.TransformerEncoderLayer(6, 2, 8, 1)", TransformerEncoderLayer(6, 2, {8, 1}), {T, 6});
  layer_case("nn.TransformerEncoderLayer(6, 3, 8, 0, 'gelu', 0.1, True, True, False)",
             TransformerEncoderLayer(6, 3, {8, 0, GELU(), 0.1, true, true, false}), {{B, T, 6}, {hidden_keys, {B, T}}},
             "net(x, torch.ones(6, 6).triu(1) > 0, y)",
             [](Net net, const Tensors& in) { return net(in[0], {.src_key_padding_mask = in[1], .is_causal = true}); });
  layer_case("nn.TransformerEncoderLayer(6, 2, 8, 0, nn.PReLU())", TransformerEncoderLayer(6, 2, {8, 0, PReLU()}),
             {{T, B, 6}, {T, T}}, "net(x, y)",
             [](Net net, const Tensors& in) { return net(in[0], {.src_mask = in[1]}); });
}

TEST_CASE("an item that is all padding attends to nothing, forward and backward") {
  const MultiheadAttention attention(4, 2);
  const Tensor x = randn({3, 4}).requires_grad_();
  for (const bool need_weights : {false, true}) {
    const Tensor y = std::get<0>(attention(x, x, x, {full({3}, true), need_weights}));
    CHECK_SAME(y, zeros({3, 4}));
    CHECK_SAME(grad(y.sum(), x), zeros({3, 4}));
  }
}

TEST_CASE("a cloned recurrent layer has weights of its own") {
  const GRU gru(2, 3, {.bidirectional = true}), clone = gru.clone();
  const Tensor x = ones({4, 2}), expected = std::get<0>(gru(x));
  CHECK_SAME(std::get<0>(clone(x)), expected);
  for (const Tensor& parameter : clone.parameters()) init::zeros_(parameter);
  CHECK_SAME(std::get<0>(clone(x)), zeros({4, 6}));
  CHECK_SAME(std::get<0>(gru(x)), expected);
}

TEST_CASE("mistakes with sequence layers are named") {
  const Tensor x = ones({5, 2, 4});
  CHECK_ERROR("GRU: found an input of shape [5, 2, 4], expected [time, batch, 3] or [time, 3]", GRU(3, 4)(x));
  CHECK_ERROR("RNN: found a state of shape [2, 3], expected [1, 2, 3]", RNN(4, 3)(x, ones({2, 3})));
  CHECK_ERROR("LSTM: found only one of h and c", LSTM(4, 3)(x, {ones({1, 2, 3}), Tensor()}));
  CHECK_ERROR("LSTMCell: found a state of shape [3], expected [2, 3]", LSTMCell(4, 3)(x[0], {ones({3}), ones({3})}));
  CHECK_ERROR("GRUCell: found an input of shape [5, 2, 4]", GRUCell(4, 3)(x));
  CHECK_ERROR("found 0 layers", LSTM(4, 3, {.num_layers = 0}));
  CHECK_ERROR("expected Tanh or ReLU", RNN(4, 3, {.nonlinearity = Nonlinearity::Sigmoid}));
  CHECK_ERROR("4 features cannot be split into 3 heads", MultiheadAttention(4, 3));
  const MultiheadAttention attention(4, 2);
  CHECK_ERROR("shapes [5, 2, 4], [5, 2, 4] and [3, 2, 4]", attention(x, x, ones({3, 2, 4})));
  CHECK_ERROR("key_padding_mask of shape [5, 2], expected a bool or floating-point one of shape [2, 5]",
              attention(x, x, x, {.key_padding_mask = zeros({5, 2})}));
  CHECK_ERROR("int64 attn_mask", attention(x, x, x, {.attn_mask = zeros({5, 5}, int64)}));
}
