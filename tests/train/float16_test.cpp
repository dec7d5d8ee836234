#include "samples.h"
#include "train/kept_files.h"

using namespace testing;

// Version 0.1.0 wrote the file after three of these steps, with float16 state and no master weight.
TEST_CASE("a float16 checkpoint without master weights loads and goes on") {
  const Parameter resumed(zeros({2}, float16)), unbroken(tensor({0.25, -1.5}));
  const optim::Lookahead first(optim::Adam({resumed}, {.lr = 0.01})), second(optim::Adam({unbroken}, {.lr = 0.01}));
  const auto train = [](const Tensor& weight, const optim::Optimizer& optimizer, int steps) {
    weight.set_grad(tensor({0.5, -2.0}));
    for (int step = 0; step < steps; ++step) optimizer.step();
  };
  load_checkpoint({{"weight", resumed}, {"optimizer", first}}, KEPT_FILES "/version_1_float16.checkpoint");
  CHECK_SAME(resumed, tensor({0.219970703125, -1.470703125}).to(float16));
  CHECK_SAME(first.state_dict().at("state.0.exp_avg"), tensor({0.135498046875, -0.5419921875}));
  CHECK_SAME(first.state_dict().at("lookahead.slow.0"), tensor({0.25, -1.5}));
  train(resumed, first, 4);
  train(unbroken, second, 7);
  CHECK_CLOSE(resumed.to(float32), unbroken, 1e-3);
}

TEST_CASE("a checkpoint keeps the digits that a float16 weight lacks") {
  const TempFolder folder;
  const Parameter saved(ones({1}, float16)), loaded(zeros({1}, float16));
  const optim::SGD first({saved}, {.lr = 0x1p-13}), second({loaded});
  saved.set_grad(ones({1}));
  loaded.set_grad(ones({1}));
  first.step();
  first.step();
  save_checkpoint({{"weight", saved}, {"optimizer", first}}, folder / "run");
  load_checkpoint({{"weight", loaded}, {"optimizer", second}}, folder / "run");
  CHECK_SAME(loaded, ones({1}, float16));
  second.step();
  CHECK_SAME(loaded, full({1}, 1 - 0x1p-11, float16));
}

TEST_CASE("a Trainer takes finite float16 gradients whose sum is beyond float16") {
  for (const std::optional<double> max_grad_norm : {std::optional<double>(), std::optional(1.0)}) {
    nn::Linear net(16, 1, {.bias = false});
    net.to(float16);
    nn::init::zeros_(net.weight);
    optim::Adam adam(net.parameters(), {.lr = 0.125});
    data::Loader loader({full({1, 16}, 30000, float16), zeros({1, 1}, float16)}, {.batch_size = 1});
    const auto loss = [](const Tensor& output, const Tensor& target) { return sum(output - target); };
    Trainer(net, adam, loss, {.max_grad_norm = max_grad_norm}).fit(loader);
    CHECK_SAME(net.weight, full({1, 16}, -0.125, float16));
  }
}
