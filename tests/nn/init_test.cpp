#include <gradcast/nn.h>

#include <cmath>

#include "judges.h"

using namespace testing;
using namespace gradcast::nn;

namespace {

/// The claim that each tensor is distributed like its counterpart in the Python expression. The mean size tells a
/// uniform distribution from a normal one.
void claim_alike(const std::string& torch, const Tensors& tensors) {
  for (size_t i = 0; i < tensors.size(); ++i) {
    const Tensor &t = tensors[i], scale = abs(t).mean().detach() + 1e-9;
    claim(TorchClaim{torch + ", tensor " + std::to_string(i),
                     "w = torch.empty(60, 40, 5)\nt = list(" + torch + ")[" + std::to_string(i) +
                         "]\ntorch.stack([t.mean() / 2, t.square().mean().sqrt(), t.abs().mean()]) / scale",
                     {{"scale", scale}},
                     {stack({t.mean() / 2, sqrt(square(t).mean()), abs(t).mean()}) / scale},
                     {},
                     3 / std::sqrt(t.numel().value())});
  }
}

void init_case(const std::string& torch, const std::function<void(const Tensor&)>& initialize) {
  const Parameter weight(full({60, 40, 5}, 7.0));
  initialize(weight);
  claim_alike("[nn.init." + torch + "]", {weight});
}

void default_case(const std::string& torch, const ModuleBase& module) {
  claim_alike(torch + ".parameters()", module.parameters());
}

}  // namespace

JUDGED_CASE("initialisers draw as PyTorch's do") {
  using W = const Tensor&;
  manual_seed(1);
  init_case("zeros_(w)", init::zeros_);
  init_case("ones_(w)", init::ones_);
  init_case("constant_(w, -3)", [](W w) { init::constant_(w, -3); });
  init_case("uniform_(w, -1, 3)", [](W w) { init::uniform_(w, -1, 3); });
  init_case("normal_(w, 1, 2)", [](W w) { init::normal_(w, 1, 2); });
  init_case("xavier_uniform_(w)", [](W w) { init::xavier_uniform_(w); });
  init_case("xavier_normal_(w, 3)", [](W w) { init::xavier_normal_(w, 3); });
  init_case("kaiming_uniform_(w, 2)", [](W w) { init::kaiming_uniform_(w, {.a = 2}); });
  init_case("kaiming_normal_(w)", [](W w) { init::kaiming_normal_(w); });
  init_case("kaiming_normal_(w, 0, 'fan_out', 'tanh')", [](W w) {
    init::kaiming_normal_(w, {0, init::FanMode::FanOut, Nonlinearity::Tanh});
  });
  init_case("orthogonal_(w, 2)", [](W w) { init::orthogonal_(w, 2); });

  using enum Nonlinearity;
  std::vector<double> gains;
  for (const Nonlinearity kind : {Linear, Sigmoid, Tanh, ReLU, LeakyReLU, SELU})
    gains.push_back(init::calculate_gain(kind));
  claim(TorchClaim{"gains",
                   "names = 'linear sigmoid tanh relu leaky_relu selu'.split()\n"
                   "torch.tensor([nn.init.calculate_gain(name) for name in names], dtype=torch.float64)",
                   {},
                   {tensor(gains)},
                   {},
                   1e-15});
}

JUDGED_CASE("modules start as PyTorch's do") {
  manual_seed(1);
  default_case("nn.ConvTranspose2d(8, 512, 3, groups=2)", ConvTranspose2d(8, 512, 3, {.groups = 2}));
  default_case("nn.Embedding(4, 5000, 1)", Embedding(4, 5000, {.padding_idx = 1}));
  default_case("nn.LSTM(30, 128)", LSTM(30, 128));
  default_case("nn.MultiheadAttention(256, 2, add_bias_kv=True, kdim=40)",
               MultiheadAttention(256, 2, {.add_bias_kv = true, .kdim = 40}));
  default_case("nn.TransformerEncoderLayer(128, 2)", TransformerEncoderLayer(128, 2));
  default_case("nn.Sequential(nn.PReLU(900), nn.RMSNorm(900), nn.GroupNorm(2, 900))",
               Sequential(PReLU(900), RMSNorm(900), GroupNorm(2, 900)));
}

TEST_CASE("orthogonal_ makes the rows or the columns orthogonal") {
  const Parameter wide(zeros({3, 2, 4}, float64)), tall(zeros({9, 4}));
  init::orthogonal_(wide, 2);
  init::orthogonal_(tall);
  CHECK_CLOSE(matmul(wide.flatten(1), wide.flatten(1).t()), eye(3, float64) * 4, 1e-14);
  CHECK_CLOSE(matmul(tall.t(), tall), eye(4));
}

TEST_CASE("orthogonal_ gives the same bits everywhere") {
  manual_seed(1);
  const Parameter weight(zeros({5, 5}, float64));
  init::orthogonal_(weight);
  CHECK(weight[4][4].item<double>() == 0x1.974a9e392a3b2p-2);
}

TEST_CASE("layers draw from left to right, in whichever order the compiler makes them") {
  manual_seed(1);
  const Sequential braced{Embedding(3, 4, {.padding_idx = 1}), Sequential{Linear(4, 4), Conv1d(2, 2, 1)},
                          TransformerEncoderLayer(4, 2, {.dim_feedforward = 4})};
  const Tensor next = rand({2});
  manual_seed(1);
  const Sequential net(Embedding(3, 4, {.padding_idx = 1}), Sequential(Linear(4, 4), Conv1d(2, 2, 1)),
                       TransformerEncoderLayer(4, 2, {.dim_feedforward = 4}));
  CHECK_SAME(rand({2}), next);
  for (const auto& [name, value] : net.state_dict()) CHECK_SAME(value, braced.state_dict().at(name));
}

TEST_CASE("one seed gives a net the same bits under every compiler") {
  manual_seed(1);
  const StateDict state = Sequential(Linear(2, 16), Tanh(), Linear(16, 1)).state_dict();
  CHECK(state.at("0.weight")[15][1].item<double>() == 0x1.d26246p-6);
  CHECK(state.at("2.bias").item<double>() == 0x1.3c75ep-6);
}

TEST_CASE("a Sequential leaves named layers, and assigned weights, as they are") {
  const Linear first(2, 2), second(2, 2);
  const Tensor before = first.state_dict().at("weight");
  const Sequential named(second, first);
  CHECK_SAME(first.weight, before);
  second.bias.assign(ones({2}));
  const Sequential copies{Linear(second), Linear(first)};
  CHECK_SAME(second.bias, ones({2}));
}

TEST_CASE("a Sequential leaves weights that have been cloned as they are") {
  const Linear first(2, 2), second(2, 2), twin = first.clone();
  const Sequential copies{Linear(second), Linear(first)};
  CHECK_SAME(first.weight, twin.weight);
}

TEST_CASE("an embedding's padding row starts at zero") {
  CHECK_SAME(Embedding(3, 2, {.padding_idx = -1}).weight[2], zeros({2}));
}

TEST_CASE("mistakes with initialisers are named") {
  const Linear layer(2, 3);
  CHECK_ERROR("xavier_normal_: found a tensor of shape [3], expected at least 2 axes",
              init::xavier_normal_(layer.bias));
  CHECK_ERROR("found the bounds 1 and 0", init::uniform_(layer.bias, 1, 0));
  CHECK_ERROR("standard deviation -1", init::normal_(layer.bias, 0, -1));
  CHECK_ERROR("cannot change", init::zeros_(ones({2})));
}
