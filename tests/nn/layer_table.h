#pragma once

#include <gradcast/export.h>
#include <gradcast/nn.h>

#include "judges.h"

// A row sets a module beside PyTorch's, loaded with the same state dict. It claims the same parameter order, outputs,
// gradients and buffers in training, the same outputs in eval mode, and a file that runs at other sizes.
namespace testing {

/// Sizes that are dynamic in the file: the batch and two lengths.
inline constexpr int64_t B = -1, T = -2, S = -3;

struct LayerInput {
  LayerInput(std::initializer_list<int64_t> sizes) : sizes(sizes) {}
  LayerInput(std::function<Tensor(const Shape&)> draw, std::initializer_list<int64_t> sizes)
      : sizes(sizes), draw(std::move(draw)) {}

  std::vector<int64_t> sizes;
  std::function<Tensor(const Shape&)> draw = [](const Shape& shape) { return randn(shape) * 2; };
};

/// `torch` makes PyTorch's module `net`, and `torch_call` does with it and the inputs x, y, z, w and v what `call`
/// does.
void claim_layer(const std::string& torch, const nn::ModuleBase& net, const TensorFunction& call,
                 const std::vector<LayerInput>& inputs, const std::string& torch_call = "net(*inputs)");

/// A module from one tensor to one tensor.
void layer_case(const std::string& torch, const nn::AnyModule& net, const LayerInput& input);

template <class Net>
void layer_case(const std::string& torch, const Net& net, const std::vector<LayerInput>& inputs,
                const std::string& torch_call) {
  claim_layer(torch, net, tensor_function(net), inputs, torch_call);
}

/// The same, where `call(net, inputs)` does more than pass the inputs on.
template <class Net, class Call>
void layer_case(const std::string& torch, const Net& net, const std::vector<LayerInput>& inputs,
                const std::string& torch_call, Call call) {
  const auto listed = [&](const Tensors& tensors) { return detail::call_and_list(call, net, tensors); };
  claim_layer(torch, net, listed, inputs, torch_call);
}

}  // namespace testing
