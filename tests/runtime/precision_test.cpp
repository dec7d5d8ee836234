#include <gradcast/export/gradients.h>
#include <gradcast/export/runtime.h>
#include <gradcast/nn.h>
#include <gradcast/optim.h>

#include "testing.h"

using namespace testing;

namespace {

/// The message with which the source's own export fails to verify, or nothing.
std::string complaint_about(const Exportable& source, const VerifyOptions& options = {}) try {
  verify(source, to_onnx(source, options.exported_with), options);
  return "";
} catch (const Error& error) {
  return error.what();
}

bool blames_a_norm(const std::string& complaint) { return complaint.find("far from zero") != std::string::npos; }

}  // namespace

TEST_SUITE_BEGIN("onnxruntime");

TEST_CASE("an exported training step keeps a float16 weight's master, and yields to a weight that is fed") {
  const nn::Linear net(2, 1, {.bias = false});
  net.to(float16);
  nn::init::constant_(net.weight, 0.25);
  const optim::Lookahead optimizer(optim::Adam(net.parameters(), {.lr = 1e-4}));
  const auto loss = [&](const Tensor& x) { return sum(net(x)); };
  const Tensor x = full({1, 2}, 1e-3, float16);
  const Exportable source = training_step(net, optimizer, loss, {x});
  for (const bool optimize : {false, true}) {
    const OnnxSession session(to_onnx(source, {.optimize = optimize}));
    std::map<std::string, Tensor> inputs{{"input", x}};
    const auto run_steps = [&](int count) {
      for (int step = 0; step < count; ++step) {
        for (const auto& [name, value] : session.run(inputs)) {
          if (name.ends_with(".next")) inputs[name.substr(0, name.rfind('.'))] = value;
        }
      }
    };
    run_steps(10);
    CHECK_CLOSE(inputs.at("weight.float32_master"), full({1, 2}, 0.2495), 1e-6);
    CHECK_SAME(inputs.at("weight"), full({1, 2}, 0.2495, float16));
    inputs["weight"] = ones({1, 2}, float16);
    run_steps(1);
    CHECK_CLOSE(inputs.at("weight.float32_master"), full({1, 2}, 0.9999), 1e-6);
  }
}

TEST_CASE("a float16 training step with running statistics verifies") {
  manual_seed(1);
  const nn::Sequential net(nn::Linear(3, 4), nn::BatchNorm1d(4), nn::Linear(4, 2));
  net.to(float16);
  const optim::SGD sgd(net.parameters(), {.momentum = 0.9});
  const auto loss = [&](const Tensor& x) { return mean(square(net(x))); };
  const Exportable source = training_step(net, sgd, loss, {randn({8, 3}).to(float16)});
  for (const bool optimize : {false, true}) CHECK(complaint_about(source, {{.optimize = optimize}}) == "");
}

TEST_CASE("a variance that LayerNormalization loses is named, and both remedies work") {
  const Tensor x = (30000 + arange(4, float32)).unsqueeze(0);
  const nn::LayerNorm layer(4);
  const Exportable source(nn::Sequential(nn::ReLU(), layer), {x});
  CHECK_ERROR("LayerNormalization loses the variance of values that are far from zero, and here a mean is 26834 times",
              verify(source, to_onnx(source)));
  CHECK(complaint_about(source, {.exported_with = {.opset = 16}}) == "");
  CHECK(complaint_about({[&](const Tensor& rows) { return layer(rows - rows.mean(-1, true)); }, {x}}) == "");
}

TEST_CASE("so it is for the norms that are written with that operator, and in float16") {
  const Tensor x = 300 + randn({2, 2, 64}, {Generator(1)});
  CHECK(blames_a_norm(complaint_about({nn::GroupNorm(1, 2), {x}})));
  CHECK(blames_a_norm(complaint_about({[](const Tensor& rows) { return instance_norm(rows); }, {x}})));
  CHECK(blames_a_norm(complaint_about({[](const Tensor& rows) { return layer_norm(rows, {64}); }, {x.to(float16)}})));
}

TEST_CASE("an RMS norm, and a layer norm in float64, lose nothing far from zero") {
  const Tensor x = 30000 + randn({2, 64}, {Generator(1)});
  CHECK(complaint_about({nn::RMSNorm(64), {x}}) == "");
  CHECK(complaint_about({[](const Tensor& rows) { return layer_norm(rows, {64}); }, {x.to(float64)}}) == "");
}

TEST_CASE("digits that BatchNormalization loses are named") {
  const nn::BatchNorm1d layer(8);
  layer.running_mean.assign(full({8}, 30000));
  layer.running_var.assign(1 + rand({8}, {Generator(1)}));
  const Exportable source(layer, {30000 + randn({8, 8}, {Generator(2)})});
  CHECK_ERROR("BatchNormalization loses digits of values that are far from zero", verify(source, to_onnx(source)));
}

TEST_CASE("a norm is not blamed for ordinary rounding, or where the file does not use the operator") {
  const Tensor x = randn({2, 1000}, {Generator(1)});
  const std::string near_zero = complaint_about({nn::LayerNorm(1000), {x}}, {.tolerance = 0});
  const std::string simpler_ops = complaint_about({nn::LayerNorm(1000), {x + 300}}, {{.opset = 16}, 0});
  for (const std::string& complaint : {near_zero, simpler_ops}) {
    CHECK(complaint.find("the op layer_norm") != std::string::npos);
    CHECK_FALSE(blames_a_norm(complaint));
  }
}

TEST_SUITE_END();
