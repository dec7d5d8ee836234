#include <gradcast/export.h>
#include <gradcast/nn.h>

#include "judges.h"

using namespace testing;

namespace {

/// The claim that the module's file, traced on `inputs_at(2)`, computes what the module does at several batch sizes.
template <class Net, class Inputs>
void claim_any_batch(const std::string& name, const Net& net, const Inputs& inputs_at, const std::string& holds,
                     int traced_batch = 2) {
  OnnxClaim onnx{name, export_to_json(net, inputs_at(traced_batch)), {}, holds};
  for (const int batch : {1, 2, 7}) {
    const Tensors inputs = inputs_at(batch);
    onnx.runs.push_back({inputs, tensor_function(net.in_eval_mode())(inputs)});
  }
  claim(onnx);
}

auto batches_of(const Shape& item) {
  return [item](int batch) {
    Shape shape = item;
    shape.insert(0, batch);
    return Tensors{randn(shape)};
  };
}

template <class Function>
struct Wrapped : nn::Module<Wrapped<Function>> {
  explicit Wrapped(Function function) : forward(function) {}
  Function forward;
};

struct Stateful : nn::Module<Stateful> {
  std::tuple<Tensor, Tensor> forward(const Tensor& x, const Tensor& state, const Tensor& /*unused*/) const {
    const Tensor next = tanh(body(x - mean) + state[0]);
    return {linear(next, body.weight.t()), next.unsqueeze(0)};
  }

  nn::Linear body{3, 4};
  Buffer mean{randn({3})};
  GC_MEMBERS(body, mean);
};

nn::Sequential noisy_net() {
  return nn::Sequential(nn::Conv2d(1, 3, 3), nn::BatchNorm2d(3), nn::ReLU(), nn::MaxPool2d(2), nn::Flatten(),
                        nn::Dropout(0.5), nn::Linear(12, 2));
}

}  // namespace

JUDGED_CASE("the design's sample without modules") {
  const nn::Linear frozen(4, 4);
  frozen.freeze();
  const Tensor w = ones({4}).requires_grad_();
  const auto compute = [&](const Tensor& x) { return relu(frozen(x / 255.0F)) * w; };
  const Tensor out = compute(ones({1, 4}).as_input("x")), other = randn({5, 4}) * 255;
  const TempFolder folder;
  const std::string bytes = read_bytes(export_to_onnx(out, folder / "out/live.onnx"));
  for (const std::string& model : {bytes, export_to_json(out)}) {
    claim(OnnxClaim{"live sample",
                    model,
                    {{{other}, {compute(other)}}},
                    "ops == ['Div', 'Gemm', 'Relu', 'Mul'] and inputs == {'x': ['batch', 4]} and {'weight', 'bias'} <= "
                    "set(initializers) "
                    "and (model.ir_version, model.opset_import[0].version) == (8, 17)"});
  }
  sum(out).backward();
  CHECK_CLOSE(w.grad(), out[0]);
  CHECK(export_to_json(out) == export_to_json(compute(ones({1, 4}).as_input("x"))));
}

JUDGED_CASE("each node is written once") {
  const Tensor x = randn({2, 3});
  Tensor y = x.as_input("x");
  for (int i = 0; i < 40; ++i) y = (y + y) * 0.5F;
  claim(OnnxClaim{"forty diamonds", export_to_json(y), {{{x}, {x}}}, "len(ops) == 80 and len(initializers) == 1"});
}

JUDGED_CASE("a net in training mode exports as in eval mode and stays as it was") {
  const nn::Sequential net = noisy_net();
  net(randn({8, 1, 6, 6}) + 3);
  net[0]->freeze();
  const StateDict before = net.state_dict();
  const Tensor draws = default_generator().state().detach();
  export_to_json(net, {ones({2, 1, 6, 6})});
  CHECK(net[5]->is_training());
  CHECK_SAME(default_generator().state(), draws);
  for (const auto& [name, value] : net.state_dict()) CHECK_SAME(value, before.at(name));
  for (const int traced_batch : {1, 2}) {
    claim_any_batch("CNN", net, batches_of({1, 6, 6}),
                    "inputs == {'input': ['batch', 1, 6, 6]} and outputs == {'output': ['batch', 2]} and "
                    "{'0.weight', '1.running_var', '6.bias'} <= set(initializers) and 'Shape' not in ops",
                    traced_batch);
  }
}

JUDGED_CASE("state follows the batch, unused inputs stay, and a weight used twice is stored once") {
  const auto inputs_at = [](int batch) { return Tensors{randn({batch, 3}), randn({1, batch, 4}), ones({2})}; };
  for (const int traced_batch : {1, 2}) {
    claim_any_batch("cell", Stateful(), inputs_at,
                    "list(inputs.values()) == [['batch', 3], [1, 'batch', 4], [2]] and "
                    "[name for name, shape in initializers.items() if len(shape) == 2] == ['body.weight']",
                    traced_batch);
  }
}

JUDGED_CASE("a batch of one neither broadcasts nor squeezes") {
  const nn::Lambda net([](const Tensor& x) {
    return (x * x.mean(0, true) + ones({1, 1, 3})).squeeze().reshape({x.size(0), -1});
  });
  claim_any_batch("batch of one", net, batches_of({1, 3}), "outputs == {'output': ['batch', 3]}", 1);
}

JUDGED_CASE("every output has a name of its own") {
  const Parameter w(ones({2}), "w");
  const Tensor x = randn({3, 2}).as_input("x"), y = x * w;
  claim(OnnxClaim{"repeated outputs",
                  export_to_json({y, y, x, w}, {.output_names = {"a", "b", "c", "w"}}),
                  {{{x}, {y, y, x, w}}},
                  "list(outputs) == ['a', 'b', 'c', 'w'] and ops.count('Identity') == 3"});
}

JUDGED_CASE("a live export names tied and equally named weights, also without gradients") {
  const nn::Linear first(3, 3), second(3, 3);
  const NoGrad no_grad;
  const Tensor x = randn({2, 3}).as_input("x"), y = matmul(second(first(x)), first.weight.t());
  claim(OnnxClaim{"local names",
                  export_to_json(y),
                  {{{x}, {y}}},
                  "list(initializers) == ['weight', 'bias', 'weight_1', 'bias_1']"});
}

JUDGED_CASE("pools at the edges of their definitions") {
  const auto exact = [](const char* name, const Tensor& x, const nn::AnyModule& layer, const Tensor& expected) {
    const Tensor input = x.reshape({1, 1, -1}), output = expected.reshape({1, 1, -1});
    CHECK_CLOSE(layer(input), output);
    claim(OnnxClaim{name, export_to_json(nn::Sequential(layer), {input}), {{{input}, {output}}}});
  };
  exact("no window starts past the end", tensor({1.0, 2.0}), nn::MaxPool1d(1, {.stride = 2, .ceil_mode = true}),
        tensor({1.0}));
  exact("overhang is not counted", ones({4}), nn::AvgPool1d(3, {.stride = 2, .padding = 1, .ceil_mode = true}),
        tensor({2.0 / 3, 1.0, 0.5}));
  exact(
      "overlapping maxima add up", tensor({0.0, 1.0, 0.0}),
      [](const Tensor& input) {
        const Tensor x = input.detach().requires_grad_();
        return grad(max_pool1d(x, 2, {.stride = 1}).sum(), x);
      },
      tensor({0.0, 2.0, 0.0}));
}

TEST_CASE("a pinned batch is an error that names the place and the way out") {
  const Tensor x = ones({2, 3});
  const nn::Lambda reads([](const Tensor& input) { return input * input.size(0).value(); });
  CHECK_ERROR("Dim::value() at " __FILE__ ":", export_to_json(reads, {x}));
  CHECK_ERROR("{.dynamic_batch = false}", export_to_json(reads, {x}));
  CHECK(export_to_json(reads, {x}, {.dynamic_batch = false}).find("dimParam") == std::string::npos);
  CHECK_ERROR("fixed at 2 by reshape", export_to_json(x.as_input("x").reshape({2, 3, 1})));
  CHECK_ERROR("fixed at 1 by add, which broadcasts", export_to_json(ones({1, 3}).as_input("x") + x));
}

TEST_CASE("what a file could not compute is refused") {
  const nn::Sequential net = noisy_net();
  const nn::Linear layer(3, 3);
  const Tensor x = ones({2, 3}).as_input("x"), y = layer(x);
  CHECK_ERROR("no marked input", export_to_json(layer(ones({2, 3}))));
  CHECK_ERROR("an input of add (shape [3]) had its history cut", export_to_json(x + layer(ones({3})).detach() * 2));
  CHECK_ERROR("batch_norm ran in training mode; export_to_onnx(module",
              export_to_json(net(ones({2, 1, 6, 6}).as_input("x"))));
  CHECK_ERROR("dropout ran in training mode", export_to_json(dropout(x)));
  CHECK_ERROR("item: a traced function",
              export_to_json(nn::Lambda([](const Tensor& t) { return t.sum().item<float>() > 0 ? t : -t; }), {x}));
  CHECK_ERROR("not one of its arguments",
              export_to_json(nn::Lambda([&](const Tensor& t) { return t + y; }), {ones({2, 3})}));
  CHECK_ERROR("assigns buffer", export_to_json(Wrapped([&](const Tensor& t) { return net(t); }), {ones({2, 1, 6, 6})}));
  CHECK_ERROR("takes another number of arguments", export_to_json(layer, {x, x}));
  CHECK_ERROR("'x' is the name of an input and of another", export_to_json(x + ones({2, 3}).as_input("x")));
  CHECK_ERROR("expected the extension .onnx or .json", export_to_onnx(y, "model.pb"));
  layer.weight.assign(zeros({3, 3}));
  CHECK_ERROR("parameter 'weight' has been assigned since", export_to_json(y));
}

TEST_CASE("a chain of a million ops exports" * doctest::test_suite("large")) {
  Tensor y = ones({1}).as_input("x");
  for (int i = 0; i < 1'000'000; ++i) y = -y;
  const TempFolder folder;
  CHECK(read_bytes(export_to_onnx(y, folder / "chain.onnx")).find("Neg_999999") != std::string::npos);
}
