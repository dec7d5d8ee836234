#include <gradcast/autograd.h>

#include "autograd/trace.h"
#include "batch_rules.h"
#include "batch_tracer.h"
#include "rewrites.h"

namespace gradcast::detail::importing {
namespace {

/// The values that are, or are cut into, a recurrent layer's first state, with the axis of their batch.
std::unordered_map<std::string, int> state_axes(const onnx::Model& model) {
  std::unordered_map<std::string, int> axes;
  for (auto node = model.nodes.rbegin(); node != model.nodes.rend(); ++node) {
    for (const size_t index : {5, 6}) {
      if (const auto axis = recurrent_batch_axis({*node, model.opset}, index)) axes[input_of(*node, index)] = *axis;
    }
    if (is_one_of(node->op_type, "Identity Slice Split") && axes.contains(node->outputs[0])) {
      const int axis = axes.at(node->outputs[0]);
      axes[input_of(*node, 0)] = axis;
    }
  }
  return axes;
}

}  // namespace

void free_batch(onnx::Model& model) {
  std::unordered_set<std::string> optional, axis_names;
  for (const onnx::Initializer& initializer : model.initializers) optional.insert(initializer.name);
  const std::unordered_map<std::string, int> states = state_axes(model);
  std::map<std::string, int> batch_axes;
  int64_t fixed = 0;
  for (const onnx::ValueInfo& input : model.inputs) {
    if (optional.contains(input.name)) continue;
    if (fixed == 0) {
      if (!input.has_shape || (!input.shape.empty() && std::holds_alternative<std::string>(input.shape[0]))) return;
      fixed = input.shape.empty() ? 0 : std::get<int64_t>(input.shape[0]);
      if (fixed < 1 || fixed > 1 << 20) fail("dynamic_batch: the first input, '", input.name, "', has no batch axis");
    }
    const int axis = !batch_axes.empty() && states.contains(input.name) ? states.at(input.name) : 0;
    const auto* size = axis < std::ssize(input.shape) ? std::get_if<int64_t>(&input.shape[axis]) : nullptr;
    if (size != nullptr && *size == fixed) batch_axes[input.name] = axis;
    for (const auto& other : input.shape) {
      if (const auto* name = std::get_if<std::string>(&other)) axis_names.insert(*name);
    }
  }
  if (fixed == 0) fail("dynamic_batch: the model has no input that must be given");

  const Trace trace;
  const NoGrad no_grad;
  BatchTracer tracer(model, batch_axes, fixed);
  for (const onnx::Node& node : model.nodes) {
    try {
      tracer.add(node);
    } catch (const Error& error) {
      fail("dynamic_batch: ", describe(node), " keeps the batch at ", fixed, ": ", error.what());
    }
  }
  std::string batch = "batch";
  while (axis_names.contains(batch)) batch += "_";
  for (onnx::ValueInfo& input : model.inputs) tracer.declare(input, batch);
  for (onnx::ValueInfo& output : model.outputs) tracer.declare(output, batch);
  model.nodes = std::move(tracer.nodes);
}

}  // namespace gradcast::detail::importing
