#include <gradcast/nn.h>

#include <algorithm>
#include <cstdlib>
#include <random>

#include "judges.h"
#include "problems.h"

// Exported models, each changed in one random way. judges/test_schemas.py compares our verdicts with ONNX's.
using namespace testing;
using detail::message;

namespace {

std::vector<Exportable> sources() {
  const nn::Sequential convolutional(nn::Conv2d(1, 2, 3), nn::BatchNorm2d(2), nn::ReLU(), nn::MaxPool2d(2),
                                     nn::Flatten(), nn::Linear(8, 2));
  const auto recurrent = [](const nn::LSTM& net, const Tensor& x) { return std::get<0>(net(x)); };
  const auto attending = [](const Tensor& x) {
    return gelu(layer_norm(scaled_dot_product_attention(x, x, x), {4}, ones({4})));
  };
  const auto indexing = [](const Tensor& x) {
    const Tensor picked = gather(cumsum(x, 1), 1, argmax(x, 1, true));
    return std::tuple(cat({picked, topk(x, 2).values}, 1).mean(0), where(x > 0, x, 1).t(), pad(x, {1, 1}).select(1, 0));
  };
  const auto smooth = [](const Tensor& x) { return amax(log_softmax(x.reshape({x.size(0), -1}), 1), 1).sum(); };
  return {Exportable(convolutional, {randn({2, 1, 6, 6})}), Exportable(nn::LSTM(2, 2), recurrent, {randn({3, 2, 2})}),
          Exportable(attending, {randn({2, 3, 4})}), Exportable(indexing, {randn({2, 3})}),
          with_gradients(Exportable(smooth, {randn({2, 3, 2})}))};
}

class Mutator {
 public:
  /// Returns what it did; nothing if the change that it drew does not apply.
  std::string mutate(onnx::Model& model) {
    onnx::Node& node = pick(model.nodes);
    const onnx::Node other = pick(model.nodes);
    const std::string in_node = " in " + node.op_type;
    switch (below(16)) {
      case 0: return std::swap(node, pick(model.nodes)), "swap nodes";
      case 1: return model.nodes.erase(model.nodes.begin() + below(model.nodes.size())), "drop a node";
      case 2: return model.opset = min_opset + below(max_opset - min_opset + 1), "change the opset";
      case 3: return node.op_type = other.op_type, "change the operator to " + other.op_type + in_node;
      case 4: return pick(node.inputs) = other.outputs[0], "rewire an input" + in_node;
      case 5: return pick(node.inputs) = "", "leave an input out" + in_node;
      case 6: return node.inputs.pop_back(), "drop an input" + in_node;
      case 7: return node.inputs.push_back(model.inputs[0].name), "add an input" + in_node;
      case 8: return node.outputs.push_back(below(2) ? "fresh" : other.outputs[0]), "add an output" + in_node;
      case 9: return change_declaration(pick(model.inputs)) + " of an input";
      case 10: return change_declaration(pick(model.outputs)) + " of an output";
      case 11: return model.initializers.empty() ? "" : change_tensor(pick(model.initializers).value);
      case 12:
        if (other.attributes.empty()) return "";
        return node.attributes.push_back(pick(other.attributes)), "add an attribute" + in_node;
      case 13: return node.attributes.empty() ? "" : (node.attributes.pop_back(), "drop an attribute" + in_node);
      default: return node.attributes.empty() ? "" : change_attribute(pick(node.attributes)) + in_node;
    }
  }

 private:
  int below(size_t count) { return static_cast<int>(random_() % count); }
  int64_t small_number() { return below(11) - 5; }
  DType any_dtype() { return static_cast<DType>(below(6)); }

  template <class List>
  auto pick(List& list) -> decltype(list[0]) {
    return list[below(list.size())];
  }

  std::string change_declaration(onnx::ValueInfo& info) {
    if (below(2)) return info.dtype = any_dtype(), "change the type";
    info.shape.resize(below(5), "size");
    return "change the rank";
  }

  std::string change_tensor(Tensor& value) {
    switch (below(3)) {
      case 0: return value = value.to(any_dtype()), "change an initializer's type";
      case 1: return value = value.unsqueeze(0), "change an initializer's rank";
      default: return value = full_like(value, small_number()), "change an initializer's values";
    }
  }

  std::string change_attribute(onnx::Attribute& attribute) {
    auto* list = std::get_if<onnx::Ints>(&attribute.value);
    if (below(4) == 0) {
      attribute.value = 0.5f;
    } else if (!list) {
      attribute.value = small_number();
    } else if (below(2)) {
      list->push_back(1);
    } else {
      pick(*list) = 1 + below(4);  // ONNX's inference divides by strides without looking at them.
    }
    return "change " + attribute.name;
  }

  std::mt19937 random_{1};
};

}  // namespace

JUDGED_CASE("mutants") {
  const char* folder = std::getenv("GRADCAST_CLAIMS");
  REQUIRE(folder != nullptr);
  manual_seed(1);
  Mutator mutator;
  std::string records;  // For each, three lines (the change, our problems, a size) and that many bytes of model.
  for (const Exportable& source : sources()) {
    for (int opset = min_opset; opset <= max_opset; ++opset) {
      const OnnxModel original = to_onnx(source, {.opset = opset});
      CHECK(problems_of(contents_of(original)) == "");
      claim(OnnxClaim{message("a model to mutate, opset ", opset), original.bytes()});
      for (int i = 0; i < 100; ++i) {
        onnx::Model mutant = contents_of(original);
        const std::string change = mutator.mutate(mutant);
        if (change.empty()) continue;
        std::string problems = problems_of(mutant);
        std::replace(problems.begin(), problems.end(), '\n', '\t');
        const std::string bytes = wrapped(std::move(mutant)).bytes();
        records += message(change, "\n", problems, "\n", bytes.size(), "\n", bytes);
      }
    }
  }
  write_bytes(message(folder, "/mutants.records"), records);
}
