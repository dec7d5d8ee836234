#include "rewriting.h"

namespace gradcast::detail {

void absorb_relu_gradients(Graph& graph) {
  const std::vector<int> producers = find_producers(graph), readers = count_readers(graph);
  const auto producer = [&](ValueId value, OpKind kind) -> Graph::Op* {
    Graph::Op* op = producers[value] == absent ? nullptr : &graph.ops[producers[value]];
    return op != nullptr && op->kind == kind && op->outputs[0] == value ? op : nullptr;
  };
  const auto same_shape = [&](ValueId a, ValueId b) {
    return always_equal(graph.values[a].shape, graph.values[b].shape);
  };

  for (Graph::Op& op : graph.ops) {
    if (op.kind != OpKind::BatchNormGrad || op.inputs.size() != 5 || readers[op.inputs[0]] != 1) continue;
    const Graph::Op* mask = producer(op.inputs[0], OpKind::ReluGrad);
    const Graph::Op* relu = mask == nullptr ? nullptr : producer(mask->inputs[1], OpKind::Relu);
    const Graph::Op* norm = relu == nullptr ? nullptr : producer(relu->inputs[0], OpKind::BatchNormTraining);
    if (norm == nullptr || !same_shape(mask->inputs[0], mask->inputs[1]) || norm->attributes != op.attributes ||
        op.inputs != std::vector{op.inputs[0], norm->inputs[0], norm->inputs[1], norm->outputs[1], norm->outputs[2]})
      continue;
    op.inputs[0] = mask->inputs[0];
    op.inputs.push_back(norm->inputs[2]);
  }
}

}  // namespace gradcast::detail
