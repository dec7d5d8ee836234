#include "export/lower.h"
#include "op_lowering.h"

namespace gradcast::detail::onnx {
namespace {

// `names` holds those of the inputs and weights, and receives the rest.
Names lower_ops(ModelBuilder& model, const Graph& graph, Names& names) {
  const auto names_of = [&](const std::vector<ValueId>& values) {
    Names found;
    for (ValueId value : values) found.push_back(names[value]);
    return found;
  };
  std::unordered_map<ValueId, Tensor> constants;
  for (const Graph::Weight& weight : graph.weights) {
    if (!node_of(weight.tensor).is_slot()) constants[weight.value] = weight.tensor;
  }
  for (const Graph::Op& op : graph.ops) {
    const OpLowering call{model, graph, op, names_of(op.inputs), constants};
    const Names outputs = visit_family(op.kind, [&](auto family_op) { return lower(family_op, call); });
    for (size_t i = 0; i < outputs.size(); ++i) names[op.outputs[i]] = outputs[i];
  }
  return names_of(graph.outputs);
}

Name reserved(ModelBuilder& model, const char* what, const std::string& name) {
  if (name.empty()) fail("export: the name of an ", what, " is empty");
  if (model.unique_name(name) != name)
    fail("export: '", name, "' is the name of an ", what, " and of another input or output");
  return name;
}

void name_slots(ModelBuilder& model, const Graph& graph, const NamedTensors& slot_names, Names& names) {
  std::unordered_map<const detail::Node*, std::string> paths;
  for (const auto& [path, slot] : slot_names) paths.try_emplace(&node_of(slot), path);
  // Paths come first, so that they are never the ones made unique.
  for (const bool has_path : {true, false}) {
    for (const Graph::Weight& weight : graph.weights) {
      const detail::Node& node = node_of(weight.tensor);
      if (!node.is_slot() || paths.contains(&node) != has_path) continue;
      names[weight.value] = model.unique_name(has_path ? paths[&node] : node.identity->name);
      model.add_initializer(names[weight.value], weight.tensor);
    }
  }
}

void name_constants(ModelBuilder& model, const Graph& graph, Names& names) {
  for (const Graph::Weight& weight : graph.weights) {
    if (!node_of(weight.tensor).is_slot()) names[weight.value] = model.constant(weight.tensor);
  }
}

}  // namespace

Name OpLowering::widened(const std::string& op_type, AttributeList attributes, size_t first) const {
  if (!is_narrow(input(static_cast<int>(first)).dtype)) return direct(op_type, std::move(attributes));
  Names inputs = in;
  for (size_t i = first; i < inputs.size(); ++i) {
    if (is_narrow(input(static_cast<int>(i)).dtype)) inputs[i] = model.cast(inputs[i], int32);
  }
  const Name result = model.node(op_type, inputs, std::move(attributes));
  return is_narrow(output().dtype) ? model.cast(result, output().dtype) : result;
}

std::optional<double> OpLowering::number(int index) const {
  const auto found = constants.find(op.inputs[index]);
  if (found == constants.end() || found->second.dim() != 0) return std::nullopt;
  return found->second.item<double>();
}

Names OpLowering::decomposed() const {
  const Graph parts = detail::decomposed(graph, op).value();
  Names names(parts.values.size());
  for (size_t i = 0; i < in.size(); ++i) names[parts.inputs[i].value] = in[i];
  name_constants(model, parts, names);
  return lower_ops(model, parts, names);
}

Model lower(const Graph& graph, const LowerOptions& options) {
  ModelBuilder model(options.opset);
  Names names(graph.values.size());
  for (const Graph::Input& input : graph.inputs) {
    model.add_input(names[input.value] = reserved(model, "input", input.name), graph.values[input.value]);
  }
  for (const std::string& name : options.output_names) reserved(model, "output", name);
  name_slots(model, graph, options.slot_names, names);
  name_constants(model, graph, names);
  const Names outputs = lower_ops(model, graph, names);
  require_unpinned(graph);
  for (size_t i = 0; i < outputs.size(); ++i)
    model.add_output(options.output_names[i], outputs[i], graph.values[graph.outputs[i]]);
  return model.finish();
}

}  // namespace gradcast::detail::onnx
