#include "final_squeezes.h"

#include <algorithm>

#include "batch_rules.h"
#include "lookup.h"

namespace gradcast::detail::importing {
namespace {

std::unordered_set<std::string> scalar_constants(const onnx::Model& model) {
  std::unordered_set<std::string> names{""};  // An input that is left out has no axes either.
  for (const onnx::Initializer& initializer : model.initializers) {
    if (initializer.value.dim() == 0) names.insert(initializer.name);
  }
  for (const onnx::Node& node : model.nodes) {
    if (node.op_type != "Constant" || node.attributes.size() != 1 || node.outputs.empty()) continue;
    const Tensor* value = std::get_if<Tensor>(&node.attributes[0].value);
    if (value != nullptr && value->dim() == 0) names.insert(node.outputs[0]);
  }
  return names;
}

}  // namespace

std::vector<size_t> remove_final_squeezes(onnx::Model& model) {
  const std::unordered_set<std::string> scalars = scalar_constants(model);
  std::unordered_map<std::string, int> readers;
  std::unordered_map<std::string, onnx::Node*> makers;
  for (onnx::Node& node : model.nodes) {
    for (const std::string& input : node.inputs) ++readers[input];
    if (node.outputs.size() == 1) makers[node.outputs[0]] = &node;
  }
  for (const onnx::ValueInfo& output : model.outputs) ++readers[output.name];
  const auto has_axes = [&](const std::string& name) { return !scalars.contains(name); };

  std::vector<size_t> changed;
  for (size_t index = 0; index < model.outputs.size(); ++index) {
    for (std::string name = model.outputs[index].name; readers[name] == 1 && makers.contains(name);) {
      onnx::Node& node = *makers.at(name);
      if (node.op_type == "Squeeze" && node.attributes.empty() && input_of(node, 1).empty()) {
        node.op_type = "Identity";
        node.inputs.resize(1);
        changed.push_back(index);
        break;
      }
      if (!is_elementwise(node.op_type) || std::count_if(node.inputs.begin(), node.inputs.end(), has_axes) != 1) break;
      name = *std::find_if(node.inputs.begin(), node.inputs.end(), has_axes);
    }
  }
  return changed;
}

void append_squeezes(onnx::Model& model, const std::vector<size_t>& outputs) {
  FreshNames names(model);
  for (const size_t index : outputs) {
    onnx::ValueInfo& output = model.outputs.at(index);
    const std::string whole = names.like(output.name + "_unsqueezed");
    for (onnx::Node& node : model.nodes) {
      std::replace(node.inputs.begin(), node.inputs.end(), output.name, whole);
      std::replace(node.outputs.begin(), node.outputs.end(), output.name, whole);
    }
    model.nodes.push_back({"Squeeze", names.like(output.name + "_squeeze"), {whole}, {output.name}, {}});
    std::erase(output.shape, std::variant<int64_t, std::string>(int64_t{1}));
  }
}

}  // namespace gradcast::detail::importing
