#include <gradcast/export.h>
#include <gradcast/nn.h>
#include <gradcast/optim.h>

#include <clocale>
#include <cmath>
#include <cstdlib>
#include <sstream>

#include "judges.h"

using namespace testing;

namespace {

struct Coder : nn::Module<Coder> {
  StateDict forward(const StateDict& inputs) const {
    const Tensor code = encode(inputs.at("signal")) * inputs.at("gain");
    return {{"code", code}, {"energy", square(code).sum(1)}};
  }
  Tensor encode(const Tensor& x) const { return layers(x); }

  nn::Sequential layers{nn::Conv1d(1, 2, 3), nn::GELU()};
  GC_MEMBERS(layers);
};

const Samples specs{{"signal", float32, {"batch", 1, {"time", 9}}}, {"gain", float32, {}}};

void claim_result(const char* name, const nn::AnyModule& function, const Tensor& x, const Tensor& expected,
                  double tolerance = 1e-5) {
  CHECK_CLOSE(function(x), expected, tolerance);
  for (const int opset : {13, 15, 17, 19, 21, 23}) {
    claim(OnnxClaim{name + (", opset " + std::to_string(opset)),
                    export_to_json(nn::Sequential(function), {x}, {.opset = opset}),
                    {{{x}, {expected}}},
                    "True",
                    tolerance});
  }
}

}  // namespace

JUDGED_CASE("specs and maps name the inputs, outputs and axes, and modules name the nodes") {
  const Coder net;
  const Tensor x = randn({3, 1, 20}), gain = scalar(2.0);
  const StateDict expected = net(StateDict{{"signal", x}, {"gain", gain}});
  const ExportOptions options{
      .opset = 20, .doc_string = "A coder", .value_docs = {{"gain", "linear"}}, .metadata = {{"rate", "16000"}}};
  claim(OnnxClaim{"specs",
                  export_to_json(net, specs, options),
                  {{{x, gain}, {expected.at("code"), expected.at("energy")}}},
                  "inputs == {'signal': ['batch', 1, 'time'], 'gain': []} and outputs == {'code': ['batch', 2, "
                  "'time-2'], 'energy': ['batch', 'time-2']} and "
                  "[node.name for node in model.graph.node[:2]] == ['/layers.0/Conv', '/layers.1/Gelu'] and "
                  "(model.doc_string, model.graph.input[1].doc_string, model.metadata_props[0].value) == ('A coder', "
                  "'linear', '16000')"});
  claim(OnnxClaim{"a member function",
                  export_to_json({net, &Coder::encode, {{"signal", x}}}),
                  {{{x}, {net.encode(x)}}},
                  "'layers.0.weight' in initializers"});
}

JUDGED_CASE("an input with a default is optional") {
  const Coder net;
  const Tensor x = randn({1, 1, 5}), code = net.encode(x) * 3;
  claim(OnnxClaim{"default",
                  export_to_json(net, specs, {.defaults = {{"gain", scalar(3)}}}),
                  {{{x}, {code, square(code).sum(1)}}},
                  "'gain' in initializers"});
}

JUDGED_CASE("the IR version is the lowest that has the opset") {
  for (int opset = min_opset; opset <= max_opset; ++opset) {
    claim(OnnxClaim{"IR version",
                    export_to_json(nn::ReLU(), {ones({1})}, {.opset = opset}),
                    {},
                    "model.ir_version == __import__('onnx').helper.find_min_ir_version_for(model.opset_import)"});
  }
}

JUDGED_CASE("a float64 convolution runs once it is written as float32") {
  const Coder net;
  net.to(float64);
  const Tensor x = randn({2, 1, 6});
  claim(OnnxClaim{"as float32",
                  export_to_json(net.layers, {x.to(float64)}, {.as_float32 = true}),
                  {{{x}, {net.encode(x.to(float64)).to(float32)}}}});
}

JUDGED_CASE("a function exports with its gradient") {
  const nn::Linear layer(3, 2);
  const Tensor x = randn({5, 3}).requires_grad_(), y = layer(x);
  const Tensors gradients = grad({y.sum()}, {x, layer.weight});
  claim(OnnxClaim{"gradients",
                  export_to_json(with_gradients({layer, {ones({2, 3})}}, {"input", "weight"})),
                  {{{x}, {y, gradients[0], gradients[1]}}},
                  "list(outputs) == ['output', 'input.grad', 'weight.grad']"});
  CHECK_ERROR("'bais' is neither an input nor", export_to_json(with_gradients({layer, {x}}, {"bais"})));
}

JUDGED_CASE("ONNX Runtime alone trains the CNN from an exported step") {
  for (const int opset : {13, 17}) {
    manual_seed(1);
    const nn::Sequential net(nn::Conv2d(1, 16, 3, {.padding = 1}), nn::BatchNorm2d(16), nn::ReLU(), nn::MaxPool2d(2),
                             nn::Conv2d(16, 32, 3, {.padding = 1}), nn::BatchNorm2d(32), nn::ReLU(), nn::MaxPool2d(2),
                             nn::Flatten(), nn::Linear(32L * 7 * 7, 128), nn::ReLU(), nn::Linear(128, 10));
    const optim::Adam adam(net.parameters(), {.lr = 1e-4});
    const auto loss_of = [&](const Tensor& x, const Tensor& y) { return cross_entropy(net(x), y); };
    OnnxClaim onnx{.name = "training step",
                   .holds = "{'lr', '0.weight.exp_avg'} <= set(inputs) and '1.running_var.next' in outputs",
                   .tolerance = 1e-3};
    onnx.model =
        to_onnx(training_step(net, adam, loss_of, {ones({2, 1, 28, 28}), zeros({2}, int64)}), {.opset = opset}).bytes();
    for (int step = 0; step < 20; ++step) {
      const Tensor x = randn({4, 1, 28, 28}), y = randint(0, 10, {4}), loss = loss_of(x, y);
      adam.zero_grad();
      loss.backward();
      adam.step();
      onnx.runs.push_back({{x, y}, {loss}});
    }
    claim(onnx);
  }
}

JUDGED_CASE("results that other exporters get wrong") {
  using X = const Tensor&;
  const auto line = [](std::initializer_list<double> values) { return tensor(values, {1, 1, -1}); };
  claim_result(
      "padding before a pool",
      [](X x) {
        return max_pool1d(pad(x, {1, 1}), 2, {.stride = 1});
      },
      line({-1, -2}), line({0, -1, 0}));
  claim_result(
      "scatter_add with an infinity",
      [](X x) {
        return scatter_add(zeros_like(x), 2, tensor({0, 0, 2}, {1, 1, 3}).expand(x.shape()), x);
      },
      line({1, 2, INFINITY}), line({3, 0, INFINITY}));
  claim_result(
      "uneven adaptive pool", [](X x) { return adaptive_avg_pool1d(x, 3); }, line({1, 2, 3, 4, 5}),
      line({1.5, 3, 4.5}));
  claim_result(
      "GELU",
      [](X x) {
        return cat({gelu(x), gelu(x, Approximate::Tanh)}, 2);
      },
      line({1}), line({0.8413447, 0.841192}), 1e-6);
  claim_result(
      "nearest, up", [](X x) { return interpolate(x, {.size = {4}}); }, line({0, 1, 2}), line({0, 0, 1, 2}));
  claim_result(
      "nearest, down", [](X x) { return interpolate(x, {.size = {2}}); }, arange(14, float32).reshape({1, 1, 14}),
      line({0, 7}));
  claim_result(
      "linear, to one",
      [](X x) {
        return interpolate(x, {{1}, {}, Interpolation::Linear});
      },
      line({0, 1, 2}), line({1}));
  claim_result(
      "integer division",
      [](X x) {
        return cat({trunc_divide(x, 2), floor_divide(x, 2), x % 2, fmod(x, 2)}, 1);
      },
      tensor({-7}, {1, 1}), tensor({-3, -4, 1, -1}, {1, 4}));
  claim_result(
      "special numbers",
      [](X x) {
        return x + tensor({NAN, -INFINITY});
      },
      line({0, 0}), line({NAN, -INFINITY}));
  const Tensor signal = rand({1, 4096}, {Generator(1)}) - 0.5;
  claim(OnnxClaim{"a long rfft as a matrix product",
                  to_onnx({[](X x) { return rfft(x); }, {signal}}, {.opset = 13}).bytes(),
                  {{{signal}, {rfft(signal)}}},
                  "'DFT' not in ops",
                  1e-4});
}

TEST_CASE("a model reads as text and as a Graphviz graph, and goes to a stream") {
  const OnnxModel model = to_onnx({nn::Sequential(nn::Linear(3, 4, {.bias = false})), {{"say \"x\"", ones({2, 3})}}});
  CHECK(model.text() ==
        "opset 17\ninput say \"x\": float32[batch, 3]\nweight 0.weight: float32[4, 3]\n  output = Gemm(say \"x\", "
        "0.weight) transB=1\noutput output: float32[batch, 4]\n");
  CHECK(model.dot().find(R"(n0 [shape=ellipse, label="say \"x\"\nfloat32[batch, 3]"];)") != std::string::npos);
  CHECK(model.dot().find("n1 -> n2;") != std::string::npos);
  std::ostringstream stream;
  model.write(stream);
  CHECK(stream.str() == model.bytes());
}

TEST_CASE("a locale with a decimal comma changes no byte" * doctest::test_suite("processes")) {
  const nn::Sequential net(nn::BatchNorm1d(1200, {.eps = 0.25}), nn::LeakyReLU(0.125));
  const auto written = [&] {
    const OnnxModel model = to_onnx({net, {ones({2, 1200})}});
    return model.bytes() + model.json() + model.text();
  };
  const std::string expected = written();
  const TempFolder folder;
  REQUIRE(std::system(("localedef -i de_DE -f ISO-8859-1 " + folder / "comma").c_str()) == 0);
  setenv("LOCPATH", folder.path().c_str(), 1);
  const std::locale before = std::locale::global(std::locale("comma"));
  CHECK(std::string(std::localeconv()->decimal_point) == ",");
  CHECK(written() == expected);
  std::locale::global(before);
}

TEST_CASE("options that do not fit are errors, and a failed export changes nothing") {
  const Coder net;
  CHECK_ERROR("found the opset 12, expected 13 to 23", export_to_json(net, specs, {.opset = 12}));
  CHECK_ERROR("defaults names 'gian'", export_to_json(net, specs, {.defaults = {{"gian", scalar(1)}}}));
  CHECK_ERROR("the default of input 'gain' has shape [2]",
              export_to_json(net, specs, {.defaults = {{"gain", ones({2})}}}));
  CHECK_ERROR("value_docs names 'x'", export_to_json(net, specs, {.value_docs = {{"x", ""}}}));
  const optim::SGD sgd(net.parameters(), {.lr = 1});
  const StateDict before = net.state_dict();
  CHECK_ERROR("fixed at 2",
              to_onnx(training_step(net, sgd, [&](const Tensor& x) { return net.encode(x).sum() * x.size(0).value(); },
                                    {ones({2, 1, 5})})));
  CHECK(net.is_training());
  for (const auto& [name, value] : net.state_dict()) CHECK_SAME(value, before.at(name));
}
