#include <algorithm>
#include <unordered_set>

#include "autograd/node.h"
#include "rewrites.h"

namespace gradcast::detail::importing {
namespace {

template <class List>
auto find_named(List& list, const std::string& name) {
  return std::find_if(list.begin(), list.end(), [&](const auto& item) { return item.name == name; });
}

}  // namespace

void fix_inputs(onnx::Model& model, const StateDict& values) {
  for (const auto& [name, value] : values) {
    const auto input = find_named(model.inputs, name);
    if (input == model.inputs.end()) fail("fixed_inputs: the model has no input '", name, "'");
    if (const auto old = find_named(model.initializers, name); old != model.initializers.end())
      model.initializers.erase(old);
    model.initializers.push_back({.name = name, .value = host_copy(value, input->dtype), .trained = false});
    model.inputs.erase(input);
  }
}

void choose_outputs(onnx::Model& model, const onnx::Names& outputs) {
  std::vector<onnx::ValueInfo> chosen;
  for (const std::string& name : outputs) {
    const auto computes = [&](const onnx::Node& node) {
      return std::count(node.outputs.begin(), node.outputs.end(), name) > 0;
    };
    if (find_named(chosen, name) != chosen.end()) fail("the outputs name '", name, "' twice");
    if (const auto declared = find_named(model.outputs, name); declared != model.outputs.end()) {
      chosen.push_back(*declared);
    } else if (!name.empty() && std::any_of(model.nodes.begin(), model.nodes.end(), computes)) {
      chosen.push_back({.name = name, .dtype = float32, .shape = {}, .has_shape = false});
    } else {
      fail("no node computes a value named '", name, "'; values() and `gradcast info --values` list them");
    }
  }
  model.outputs = std::move(chosen);
}

void remove_unused(onnx::Model& model, bool also_inputs) {
  std::unordered_set<std::string> needed;
  for (const onnx::ValueInfo& output : model.outputs) needed.insert(output.name);
  const auto is_needed = [&](const std::string& name) { return !name.empty() && needed.contains(name); };
  for (auto node = model.nodes.rbegin(); node != model.nodes.rend(); ++node) {
    if (std::any_of(node->outputs.begin(), node->outputs.end(), is_needed)) {
      needed.insert(node->inputs.begin(), node->inputs.end());
    } else {
      node->outputs.clear();
    }
  }
  std::erase_if(model.nodes, [](const onnx::Node& node) { return node.outputs.empty(); });
  if (also_inputs) std::erase_if(model.inputs, [&](const onnx::ValueInfo& input) { return !is_needed(input.name); });
  for (const onnx::ValueInfo& input : model.inputs) needed.insert(input.name);
  std::erase_if(model.initializers, [&](const onnx::Initializer& initializer) { return !is_needed(initializer.name); });
}

}  // namespace gradcast::detail::importing
