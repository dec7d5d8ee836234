#include <gradcast/nn.h>
#include <gradcast/optim.h>

#include <cmath>
#include <thread>

#include "judges.h"
#include "nn/call_observer.h"

using namespace testing;

namespace {

struct Tied : nn::Module<Tied> {
  Tied() { head.weight = layers[0].weight; }
  Tensor forward(const Tensor& x) { return head(drop(layers[1](layers[0](x - mean)))); }

  std::vector<nn::Linear> layers{nn::Linear(3, 3), nn::Linear(3, 3, {.bias = false})};
  nn::Linear head{3, 3};
  nn::Dropout drop{0.5};
  std::optional<nn::Linear> absent;
  Buffer mean{zeros({3})};
  GC_MEMBERS(layers, head, drop, absent, mean);
};

template <class Named>
std::string names(const Named& tensors) {
  std::string text;
  for (const auto& [name, tensor] : tensors) text += name + " ";
  return text;
}

nn::Sequential small_cnn() {
  return nn::Sequential(nn::Conv2d(2, 5, 3, {.padding = 1}), nn::BatchNorm2d(5), nn::ReLU(), nn::MaxPool2d(2),
                        nn::Conv2d(5, 4, {1, 2}, {.bias = false}), nn::Tanh(), nn::AvgPool2d({2, 1}), nn::Flatten(),
                        nn::Linear(16, 3));
}

Tensor train(const nn::Sequential& net, const optim::Optimizer& optimizer, const Tensor& x, const Tensor& y,
             int steps) {
  Tensor loss;
  for (int step = 0; step < steps; ++step) {
    optimizer.zero_grad();
    loss = nn::CrossEntropyLoss()(net(x), y);
    loss.backward();
    optimizer.step();
  }
  return loss;
}

}  // namespace

TEST_CASE("members are named by their paths, and tied ones are listed once") {
  const Tied net;
  CHECK(names(net.named_parameters()) == "layers.0.weight layers.0.bias layers.1.weight head.bias ");
  CHECK(names(net.named_buffers()) == "mean ");
  CHECK(names(net.state_dict()) == "head.bias head.weight layers.0.bias layers.0.weight layers.1.weight mean ");
}

TEST_CASE("modules are listed once each, outer ones first") {
  const nn::ReLU shared;
  const nn::Sequential net(Tied(), shared, shared);
  CHECK(names(net.named_modules()) == " 0 0.layers.0 0.layers.1 0.head 0.drop 1 ");
}

TEST_CASE("an observer sees nested calls, also those that fail, for as long as it lives") {
  struct Log final : detail::CallObserver {
    void enter(const nn::ModuleBase& /*module*/) override { text += "("; }
    void leave(const Tensors& outputs) override { text += outputs.empty() ? ")" : to_string(outputs[0].shape()) + ")"; }
    std::string text;
  };
  const nn::Sequential net(nn::Linear(2, 3), nn::Linear(3, 4));
  Log outer;
  {
    Log inner;
    net(ones({2}));
    CHECK_ERROR("needs a last axis of 2", net(ones({5})));
    CHECK(inner.text == "(([3])([4])[4])(())");
  }
  nn::ReLU()(ones({1}));
  CHECK(outer.text == "([1])");
}

TEST_CASE("a summary lists modules, shapes and parameters, and changes nothing") {
  const nn::Conv1d frozen(2, 200, 3);
  frozen.freeze();
  const nn::ReLU twice;
  const nn::Sequential net(frozen, nn::BatchNorm1d(200), twice, nn::AdaptiveAvgPool1d(3), twice, Tied());
  CHECK("\n" + summary(net, {ones({4, 2, 10})}) == R"(
Module      Type               Output                    Parameters
-------------------------------------------------------------------
(net)       Sequential         [4, 200, 3]                        0
0           Conv1d             [4, 200, 8]                    1,400
1           BatchNorm1d        [4, 200, 8]                      400
2           ReLU               [4, 200, 8]; [4, 200, 3]           0
3           AdaptiveAvgPool1d  [4, 200, 3]                        0
5           Tied               [4, 200, 3]                        0
5.layers.0  Linear             [4, 200, 3]                       12
5.layers.1  Linear             [4, 200, 3]                        9
5.head      Linear             [4, 200, 3]                        3
5.drop      Dropout            [4, 200, 3]                        0
-------------------------------------------------------------------
Parameters: 1,824 (424 trainable, 1,400 frozen)
)");
  CHECK(net[1]->is_training());
  CHECK(net.state_dict().at("1.num_batches_tracked").item<int>() == 0);
  CHECK(summary(nn::LSTM(2, 3), {ones({5, 2})}).find("LSTM  [5, 3], [1, 3], [1, 3]") != std::string::npos);
}

TEST_CASE("a copy shares parameters and mode; a clone shares nothing and keeps ties") {
  const Tied net;
  const Tied copy = net, clone = net.clone();  // NOLINT(performance-unnecessary-copy-initialization)
  const Tensor original = net.head.weight.detach();
  copy.eval();
  copy.head.weight.assign(ones({3, 3}));
  CHECK_FALSE(net.drop.is_training());
  CHECK_SAME(net.layers[0].weight, ones({3, 3}));
  CHECK(clone.drop.is_training());
  CHECK_SAME(clone.head.weight, original);
  clone.head.weight.assign(zeros({3, 3}));
  CHECK_SAME(clone.layers[0].weight, zeros({3, 3}));
}

TEST_CASE("a cloned Sequential has layers of its own") {
  const nn::Sequential net(
      nn::Linear(2, 2), [](const Tensor& x) { return x * 2; }, nn::Sequential(nn::Linear(2, 1)));
  const nn::Sequential clone = net.clone();
  const Tensor x = ones({1, 2}), expected = net(x);
  CHECK_SAME(clone(x), expected);
  clone[0].as<nn::Linear>().weight.assign(zeros({2, 2}));
  CHECK_SAME(net(x), expected);
  CHECK(names(clone.named_parameters()) == "0.weight 0.bias 2.0.weight 2.0.bias ");
  CHECK_ERROR("index 3 is out of range", net[3]);
}

TEST_CASE("a state dict is a snapshot, and loads under one name of a tied weight") {
  Tied net, other;
  StateDict state = net.state_dict();
  const Tensor x = ones({1, 3}), expected = net.in_eval_mode()(x);
  net.head.weight.assign(zeros({3, 3}));
  state.erase("layers.0.weight");
  other.load_state_dict(state);
  CHECK_SAME(other.in_eval_mode()(x), expected);
}

TEST_CASE("a state dict that does not fit lists every mismatch and changes nothing") {
  const nn::Sequential net(nn::Linear(2, 2), nn::Linear(2, 2));
  const Tensor before = net.parameters()[0].detach();
  StateDict state{
      {"0.weight", zeros({2, 2})}, {"0.bias", zeros({3})}, {"1.weight", zeros({2, 2})}, {"extra", zeros({1})}};
  CHECK_ERROR("missing: 1.bias\n  unexpected: extra\n  wrong shape: 0.bias (found [3], expected [2])",
              net.load_state_dict(state));
  CHECK_SAME(net.parameters()[0], before);
  state.erase("0.bias");
  CHECK(net.load_state_dict(state, {.strict = false}).missing == std::vector<std::string>{"0.bias", "1.bias"});
}

TEST_CASE("frozen layers pass gradients on and do not train") {
  const nn::Linear first(2, 2), second(2, 2);
  const nn::Sequential net(first, second);
  const optim::Adam adam(net.parameters(), {.lr = 0.1});
  train(net, adam, ones({1, 2}), tensor({1}), 1);
  const StateDict before = net.state_dict();
  second.freeze();
  train(net, adam, ones({1, 2}), tensor({1}), 2);
  CHECK_SAME(second.weight, before.at("1.weight"));
  CHECK(difference(first.weight, before.at("0.weight")) != "");
}

TEST_CASE("backward after an optimizer step names the parameter") {
  const nn::Sequential net(nn::Linear(2, 2), nn::Linear(2, 1, {.bias = false}));
  const optim::SGD sgd(net.parameters());
  const Tensor loss = net(ones({1, 2})).sum();
  loss.backward({.retain_graph = true});
  sgd.step();
  CHECK_ERROR("parameter '1.weight'", loss.backward());
}

TEST_CASE("BatchNorm keeps an unbiased running variance and needs two values") {
  const nn::BatchNorm1d norm(1);
  norm(tensor({0.0, 2.0}, {2, 1}));
  CHECK_CLOSE(norm.running_mean, tensor({0.1}));
  CHECK_CLOSE(norm.running_var, tensor({1.1}));
  CHECK_ERROR("more than one value per channel", norm(ones({1, 1})));
  CHECK(norm.num_batches_tracked.item<int>() == 1);
}

TEST_CASE("mistakes with modules, losses and optimizers are named") {
  const nn::Linear layer(2, 3);
  CHECK_ERROR("the target class 3, expected 0 to 2", cross_entropy(layer(ones({1, 2})), tensor({3})));
  CHECK_ERROR("expected integer classes of shape [1]", cross_entropy(layer(ones({1, 2})), tensor({1.0})));
  CHECK_ERROR("expected the same shape", mse_loss(ones({4, 1}), ones({4})));
  CHECK_ERROR("found no parameters", optim::SGD(nn::ReLU().parameters()));
  CHECK_ERROR("listed twice", optim::SGD({layer.bias, layer.bias}));
  CHECK_ERROR("beta2 = 1", optim::Adam(layer.parameters(), {.betas = {0.9, 1}}));
}

TEST_CASE("Adam flushes denormal moments and leaves the floating-point mode alone") {
  const Parameter w(ones({20}));
  const optim::Adam adam({w});
  for (int step = 0; step < 900; ++step) {
    w.set_grad(full({20}, step == 0 ? 1.0 : 0.0));
    adam.step();
  }
  const auto moment = adam.groups()[0].states[0].at("exp_avg")[0].item<float>();
  CHECK(std::fpclassify(moment) != FP_SUBNORMAL);
  CHECK((scalar(1e-30) * 1e-10).item<float>() > 0);
}

TEST_CASE("threads that each train their own net get the result of training alone") {
  const Threads threads(2);
  const auto run = [](int seed) {
    manual_seed(seed);
    nn::Sequential net = small_cnn();
    net.push_back(nn::Dropout(0.1));
    return train(net, optim::Adam(net.parameters()), randn({128, 2, 8, 6}), randint(0, 3, {128}), 5);
  };
  Tensors losses(3);
  std::vector<std::thread> trainers;
  trainers.reserve(3);
  for (int i = 0; i < 3; ++i) trainers.emplace_back([&, i] { losses[i] = run(i); });
  for (std::thread& trainer : trainers) trainer.join();
  for (int i = 0; i < 3; ++i) CHECK_SAME(losses[i], run(i));
}

JUDGED_CASE("a CNN trains as in PyTorch") {
  const auto follows = [](const std::string& torch_optimizer, const auto& make_optimizer) {
    manual_seed(1);
    const nn::Sequential net = small_cnn();
    net.to(float64);
    const Tensor x = randn({6, 2, 8, 6}).to(float64), y = randint(0, 3, {6});
    const StateDict start = net.state_dict();
    const Tensor loss = train(net, make_optimizer(net.parameters()), x, y, 20);
    claim(TorchClaim{torch_optimizer,
                     R"(
net = loaded(nn.Sequential(nn.Conv2d(2, 5, 3, padding=1), nn.BatchNorm2d(5), nn.ReLU(), nn.MaxPool2d(2),
    nn.Conv2d(5, 4, (1, 2), bias=False), nn.Tanh(), nn.AvgPool2d((2, 1)), nn.Flatten(), nn.Linear(16, 3)).double())
p = net.parameters()
optimizer = torch.optim.)" +
                         torch_optimizer + R"(
for _ in range(20):
    optimizer.zero_grad()
    loss = F.cross_entropy(net(x), y)
    loss.backward()
    optimizer.step()
loss, net.eval()(x))",
                     {{"x", x}, {"y", y}},
                     {loss, net.in_eval_mode()(x)},
                     start,
                     1e-6});
  };
  follows("SGD(p, 0.1)", [](const Tensors& p) { return optim::SGD(p, {.lr = 0.1}); });
  follows("SGD(p, 0.05, 0.9, 0.2, 0.01)", [](const Tensors& p) { return optim::SGD(p, {0.05, 0.9, 0.2, 0.01}); });
  follows("Adam(p, 0.01, weight_decay=0.1)",
          [](const Tensors& p) { return optim::Adam(p, {.lr = 0.01, .weight_decay = 0.1}); });
}
