#include <algorithm>

#include "rewriting.h"

namespace gradcast::detail {
namespace {

/// The gradients of slices that a tree of additions sums, if it sums nothing else.
using Pieces = std::vector<const Graph::Op*>;

bool cover_their_axis(const Graph& graph, Pieces& pieces, int axis) {
  const auto start = [](const Graph::Op* op) { return sample(op->sizes[0]); };
  std::sort(pieces.begin(), pieces.end(), [&](const Graph::Op* a, const Graph::Op* b) { return start(a) < start(b); });
  Dim end = 0;
  for (const Graph::Op* piece : pieces) {
    if (!always_equal(piece->sizes[0], end)) return false;
    end = end + graph.values[piece->inputs[0]].shape[axis];
  }
  return always_equal(end, pieces[0]->sizes[1]);
}

}  // namespace

void join_slice_gradients(Graph& graph) {
  const std::vector<int> readers = count_readers(graph);
  std::vector<Pieces> sums(graph.values.size());
  std::vector<int64_t> covered(graph.values.size());
  for (Graph::Op& op : graph.ops) {
    const ValueId result = op.outputs[0];
    if (op.kind == OpKind::SliceGrad && std::get<AlongAxis>(op.attributes).step == 1) {
      sums[result] = {&op};
      covered[result] = sample(graph.values[op.inputs[0]].shape[std::get<AlongAxis>(op.attributes).axis]);
    }
    if (op.kind != OpKind::Add) continue;
    const ValueId a = op.inputs[0], b = op.inputs[1];
    if (sums[a].empty() || sums[b].empty() || readers[a] != 1 || readers[b] != 1 ||
        sums[a][0]->attributes != sums[b][0]->attributes || !always_equal(graph.values[a].shape, graph.values[b].shape))
      continue;
    if (sums[a].size() < sums[b].size()) std::swap(sums[a], sums[b]);
    Pieces& pieces = sums[result] = std::move(sums[a]);
    pieces.insert(pieces.end(), sums[b].begin(), sums[b].end());
    covered[result] = covered[a] + covered[b];
    const AlongAxis along = std::get<AlongAxis>(pieces[0]->attributes);
    if (covered[result] != sample(pieces[0]->sizes[1]) || !cover_their_axis(graph, pieces, along.axis)) continue;
    op.kind = OpKind::Concat;
    op.attributes = along;
    op.inputs.clear();
    for (const Graph::Op* piece : std::exchange(pieces, {})) op.inputs.push_back(piece->inputs[0]);
  }
}

}  // namespace gradcast::detail
