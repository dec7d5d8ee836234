#include "layer_table.h"

#include <array>

namespace testing {
namespace {

/// B, T and S.
using DynamicSizes = std::array<int64_t, 3>;
constexpr DynamicSizes traced_sizes{2, 6, 4};

const std::vector<std::string> input_names{"x", "y", "z", "w", "v"};

Tensors draw(const std::vector<LayerInput>& inputs, const DynamicSizes& dynamic) {
  Tensors tensors;
  for (const LayerInput& input : inputs) {
    Shape shape;
    for (int64_t size : input.sizes) shape.push_back(size < 0 ? dynamic[-size - 1] : size);
    tensors.push_back(input.draw(shape));
  }
  return tensors;
}

void claim_as_in_torch(const std::string& name, const std::string& torch, const std::string& torch_call,
                       const nn::ModuleBase& net, const TensorFunction& call, Tensors inputs) {
  TorchClaim torch_claim{name, "inputs = [", {}, {}, net.state_dict()};
  Tensors sources;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (is_floating_point(inputs[i].dtype())) sources.push_back(inputs[i].requires_grad_());
    torch_claim.variables.emplace_back(input_names[i], inputs[i]);
    torch_claim.code += input_names[i] + ", ";
  }
  for (const Tensor& parameter : net.parameters()) sources.push_back(parameter);
  torch_claim.code += "]\nnet = loaded(" + torch + ")\ncall = lambda: " + torch_call + R"(
flat = lambda result: [result] if torch.is_tensor(result) else [t for item in result for t in flat(item)]
outputs = flat(call())
total = sum((output.flatten() * torch.arange(output.numel()).cos()).sum() for output in outputs)
gradients = torch.autograd.grad(total, [*(t for t in inputs if t.requires_grad), *net.parameters()])
net.eval()
outputs, gradients, list(net.buffers()), call())";

  Tensors& expected = torch_claim.expected = call(inputs);
  Tensor total = scalar(0.0);
  for (const Tensor& output : expected) total += (output.flatten() * cos(arange(output.numel(), float32))).sum();
  for (const Tensor& gradient : grad({total}, sources)) expected.push_back(gradient);
  for (const auto& [path, buffer] : net.named_buffers()) expected.push_back(buffer);
  net.eval();
  for (const Tensor& output : call(inputs)) expected.push_back(output);
  claim(torch_claim);
}

void claim_at_other_sizes(const std::string& name, const nn::ModuleBase& net, const TensorFunction& call,
                          const std::vector<LayerInput>& inputs) {
  ExportOptions options{.dynamic_batch = false};
  for (size_t i = 0; i < inputs.size(); ++i) {
    options.input_names.push_back(input_names[i]);
    for (size_t axis = 0; axis < inputs[i].sizes.size(); ++axis) {
      if (const int64_t size = inputs[i].sizes[axis]; size < 0)
        options.dynamic_axes[input_names[i]].push_back({static_cast<int>(axis), {"BTS"[-size - 1]}});
    }
  }
  OnnxClaim onnx{
      name, export_to_json(Exportable(detail::ExportSource{draw(inputs, traced_sizes), detail::named_function(call),
                                                           detail::slot_paths(net)}),
                           options)};
  for (const DynamicSizes& sizes : {traced_sizes, {3, 9, 7}, {1, 5, 5}}) {
    const Tensors tensors = draw(inputs, sizes);
    onnx.runs.push_back({tensors, call(tensors)});
  }
  claim(onnx);
}

}  // namespace

void claim_layer(const std::string& torch, const nn::ModuleBase& net, const TensorFunction& call,
                 const std::vector<LayerInput>& inputs, const std::string& torch_call) {
  const std::string name = torch + ": " + torch_call;
  INFO(name);
  manual_seed(1);
  // Weights of 1 and biases of 0 would hide mistakes.
  for (const Tensor& parameter : net.parameters()) nn::init::uniform_(parameter, -0.7, 0.7);
  net.train();
  CHECK_NOTHROW(claim_as_in_torch(name, torch, torch_call, net, call, draw(inputs, traced_sizes)));
  net.eval();
  CHECK_NOTHROW(claim_at_other_sizes(name, net, call, inputs));
}

void layer_case(const std::string& torch, const nn::AnyModule& net, const LayerInput& input) {
  claim_layer(torch, net, [&](const Tensors& inputs) { return Tensors{net(inputs[0])}; }, {input});
}

}  // namespace testing
