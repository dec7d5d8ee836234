#include "export/capture.h"

#include <gradcast/autograd.h>

#include <algorithm>

#include "autograd/trace.h"

namespace gradcast::detail {
namespace {

void require_defined(const Tensors& tensors, const char* what) {
  for (size_t i = 0; i < tensors.size(); ++i) {
    if (!tensors[i].defined()) fail("export: ", what, " ", i, " is an undefined tensor");
  }
}

Tensors placeholders_for(const Tensors& samples, const ExportOptions& options) {
  require_defined(samples, "sample");
  std::vector<std::string> names = names_or_default(options.input_names, samples.size(), "input");
  for (size_t i = 0; options.input_names.empty() && i < samples.size(); ++i) {
    if (node_of(samples[i]).role() == Role::Input) names[i] = node_of(samples[i]).identity->name;
  }
  for (const auto& [name, axes] : options.dynamic_axes) {
    if (std::find(names.begin(), names.end(), name) == names.end())
      fail("export: dynamic_axes names '", name, "', but the inputs are ", names);
  }
  InputSymbols symbols;
  Tensors inputs;
  for (size_t i = 0; i < samples.size(); ++i) {
    const auto listed = options.dynamic_axes.find(names[i]);
    const Shape shape =
        symbols.shape_for(names[i], sizes_of(samples[i]),
                          listed == options.dynamic_axes.end() ? std::vector<DynamicAxis>() : listed->second,
                          i == 0 && options.dynamic_batch ? Freedom::Dynamic : Freedom::Follows);
    inputs.push_back(placeholder(names[i], {samples[i].dtype(), shape}));
  }
  return inputs;
}

Graph traced_graph(const ExportSource& source, const ExportOptions& options) {
  const Trace trace;
  const GradMode gradients(true);  // The function may compute some of its outputs as gradients.
  const Tensors inputs = placeholders_for(source.tensors, options);
  const Tensors outputs = source.function(inputs);
  require_defined(outputs, "output");
  for (const Trace::Write& write : trace.writes()) {
    const Node& slot = node_of(write.slot);
    if (!source.training && (slot.role() == Role::Parameter || slot.role() == Role::Buffer)) {
      fail("export: the module assigns ", describe(slot),
           " even in eval mode, and a file keeps no state between calls. List "
           "every submodule in GC_MEMBERS, and pass state in as an argument and out as a result");
    }
  }
  return build_graph(outputs, inputs);
}

Graph live_graph(const Tensors& outputs, const ExportOptions& options) {
  require_defined(outputs, "output");
  if (!options.dynamic_axes.empty())
    fail("export: dynamic_axes is for modules; give a computed tensor's dynamic axes to as_input()");
  Graph graph = build_graph(outputs, std::nullopt);
  if (graph.inputs.empty()) {
    fail(
        "export: the output depends on no marked input; call as_input(\"name\") on the input before computing with it, "
        "or "
        "use export_to_onnx(module, {sample}, path)");
  }
  if (!options.input_names.empty()) {
    const std::vector<std::string> names = names_or_default(options.input_names, graph.inputs.size(), "input");
    for (size_t i = 0; i < names.size(); ++i) graph.inputs[i].name = names[i];
  }
  return graph;
}

void require_inference(const Graph& graph, bool live) {
  constexpr const char* use_module = "export_to_onnx(module, {sample}, path) traces the module afresh, in eval mode";
  for (const Graph::Op& op : graph.ops) {
    // A traced module is in eval mode, so batch statistics there are its definition.
    if (op.kind == OpKind::Dropout || (live && op.kind == OpKind::BatchNormTraining)) {
      fail("export: ", op.kind, " ran in training mode; ",
           live ? use_module : "pass it is_training(), and list every submodule in GC_MEMBERS");
    }
  }
  for (const Graph::Weight& weight : graph.weights) {
    if (weight.overwritten && node_of(weight.tensor).role() != Role::Generator) {
      fail("export: ", describe(node_of(weight.tensor)), " has been assigned since the output was computed; ",
           use_module);
    }
  }
}

}  // namespace

std::vector<std::string> names_or_default(const std::vector<std::string>& given, size_t count,
                                          const std::string& stem) {
  if (!given.empty() && given.size() != count)
    fail("export: found the ", stem, " names ", given, ", expected ", count, " of them");
  std::vector<std::string> names = given;
  while (names.size() < count) names.push_back(count == 1 ? stem : message(stem, "_", names.size()));
  return names;
}

Graph capture(const ExportSource& source, const ExportOptions& options) {
  const bool live = !source.function;
  Graph graph = live ? live_graph(source.tensors, options) : traced_graph(source, options);
  if (graph.outputs.empty()) fail("export: there is no output");
  if (!source.training) require_inference(graph, live);
  settle_sizes(graph, options.dynamic_batch);
  return graph;
}

}  // namespace gradcast::detail
