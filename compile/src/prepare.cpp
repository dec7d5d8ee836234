#include <algorithm>

#include "autograd/passes.h"
#include "plan.h"

namespace gradcast::detail {
namespace {

bool has_kernel(const Graph& graph, const Graph::Op& op, Device device) {
  const DType result = graph.values[op.outputs[0]].dtype,
              first = op.inputs.empty() ? result : graph.values[op.inputs[0]].dtype;
  return is_view_op(op.kind) ||
         backend_of(device).find_kernel(op.kind, kernel_dtype(op.kind, first, result)).run != nullptr;
}

void append_expanded(Graph& graph, const Graph::Op& op, Device device) {
  if (has_kernel(graph, op, {}) && has_kernel(graph, op, device)) return graph.ops.push_back(op);
  std::optional<Graph> parts = decomposed(graph, op);
  if (!parts) fail(op.kind, ": found ", graph.values[op.inputs.at(0)].dtype, ", which this op does not support");
  std::vector<ValueId> ids;
  for (const ValueType& type : parts->values) {
    ids.push_back(static_cast<ValueId>(graph.values.size()));
    graph.values.push_back(type);
  }
  for (size_t i = 0; i < op.inputs.size(); ++i) ids[parts->inputs[i].value] = op.inputs[i];
  for (const Graph::Weight& weight : parts->weights) graph.weights.push_back({ids[weight.value], weight.tensor});
  for (Graph::Op& part : parts->ops) {
    for (ValueId& value : part.inputs) value = ids[value];
    for (ValueId& value : part.outputs) value = ids[value];
    append_expanded(graph, part, device);
  }
  for (size_t i = 0; i < op.outputs.size(); ++i)
    graph.ops.push_back({OpKind::Identity, {}, {ids[parts->outputs[i]]}, {}, {op.outputs[i]}});
}

}  // namespace

void prepare(Graph& graph, Device device) {
  std::vector<Graph::Op> recorded = std::exchange(graph.ops, {});
  std::vector<const Graph::Op*> order(recorded.size());
  std::transform(recorded.begin(), recorded.end(), order.begin(), [](const Graph::Op& op) { return &op; });
  std::sort(order.begin(), order.end(),
            [](const Graph::Op* a, const Graph::Op* b) { return a->sequence < b->sequence; });
  for (const Graph::Op* op : order) append_expanded(graph, *op, device);
  simplify(graph);
  absorb_relu_gradients(graph);
  join_slice_gradients(graph);
  remove_dead_nodes(graph);
}

}  // namespace gradcast::detail
