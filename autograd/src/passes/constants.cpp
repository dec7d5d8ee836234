#include <gradcast/error.h>

#include <algorithm>
#include <cmath>

#include "autograd/run_op.h"
#include "autograd/trace.h"
#include "rewriting.h"

namespace gradcast::detail {
namespace {

// About what two nodes take in a file.
constexpr int64_t most_added_bytes = 256;

// Data movement, comparisons, integer arithmetic and the operations that IEEE 754 rounds exactly. Sums of real numbers
// depend on the width of the processor's vectors, and functions such as exp on the maths library.
bool is_portable(OpKind kind, DType result) {
  switch (kind) {
    case OpKind::Size:
    case OpKind::Arange:
    case OpKind::SliceGrad:
    case OpKind::Gather:
    case OpKind::Scatter:
    case OpKind::IndexSelect:
    case OpKind::Concat:
    case OpKind::Pad:
    case OpKind::Neg:
    case OpKind::Sqrt:
    case OpKind::Abs:
    case OpKind::Sign:
    case OpKind::Floor:
    case OpKind::Ceil:
    case OpKind::Round:
    case OpKind::Relu:
    case OpKind::Add:
    case OpKind::Sub:
    case OpKind::Mul:
    case OpKind::Div:
    case OpKind::Minimum:
    case OpKind::Maximum:
    case OpKind::AtLeast:
    case OpKind::AtMost:
    case OpKind::TruncDivide:
    case OpKind::Remainder:
    case OpKind::Fmod:
    case OpKind::ArgMax:
    case OpKind::ArgMin:
    case OpKind::ArgSort: return true;
    case OpKind::ScatterAdd:
    case OpKind::IndexAdd:
    case OpKind::Pow:
    case OpKind::Sum:
    case OpKind::Max:
    case OpKind::Min:
    case OpKind::Prod:
    case OpKind::CumSum:
    case OpKind::MatMul: return !is_floating_point(result);
    default: return is_view_op(kind) || is_in_family<LogicOp>(kind);
  }
}

class Folder {
 public:
  Folder(Graph& graph, bool (*may_read)(const Graph::Weight&))
      : graph_(graph), may_read_(may_read), weights_(find_weights(graph)), readers_(count_readers(graph)) {}

  void fold_all() {
    const OutsideTrace outside;
    for (Graph::Op& op : graph_.ops) {
      if (can_fold(op) && is_worth_folding(op)) fold(op);
    }
    erase_ops_without_outputs(graph_);
  }

 private:
  const Graph::Weight& weight(ValueId value) const { return graph_.weights[weights_[value]]; }
  int64_t bytes(ValueId value) const { return byte_count(graph_.values[value]); }

  bool can_fold(const Graph::Op& op) const {
    const auto is_known = [&](ValueId input) {
      return weights_[input] != absent && may_read_(weight(input)) && !is_symbolic(graph_.values[input].shape);
    };
    const ValueType& result = graph_.values[op.outputs[0]];
    return std::all_of(op.inputs.begin(), op.inputs.end(), is_known) && is_portable(op.kind, result.dtype) &&
           !is_symbolic(result.shape) && !std::holds_alternative<Device>(op.attributes) &&
           std::none_of(op.sizes.begin(), op.sizes.end(), [](const Dim& size) { return is_symbolic(size); });
  }

  // A parameter that others read too would be stored twice.
  bool is_worth_folding(const Graph::Op& op) const {
    std::unordered_map<ValueId, int> reads;
    for (ValueId input : op.inputs) ++reads[input];
    int64_t freed = 0;
    for (const auto& [input, count] : reads) {
      if (count == readers_[input]) {
        freed += bytes(input);
      } else if (!is_constant(weight(input))) {
        return false;
      }
    }
    return bytes(op.outputs[0]) <= freed + most_added_bytes;
  }

  std::string inherited_name(const Graph::Op& op) const {
    ValueId largest = absent;
    for (ValueId input : op.inputs) {
      if (!weight(input).name.empty() && (largest == absent || bytes(input) > bytes(largest))) largest = input;
    }
    return largest == absent ? "" : weight(largest).name;
  }

  // Undefined if the op fails.
  Tensor compute(const Graph::Op& op) const {
    Tensors inputs;
    for (ValueId input : op.inputs) inputs.push_back(snapshot(weight(input).tensor));
    try {
      const Tensor result = run_op({op.kind, op.attributes, inputs, shape_of(op.sizes)})[0];
      return host_copy(result, result.dtype());
    } catch (const Error&) {
      return {};
    }
  }

  void fold(Graph::Op& op) {
    const Tensor result = compute(op);
    std::string name = inherited_name(op);
    // Processors disagree on the bits of a NaN, and an infinite weight would be reported as a fault of the training.
    const auto is_number = [](double element) { return !std::isnan(element); };
    const auto is_finite = [](double element) { return std::isfinite(element); };
    if (!result.defined() || !all_real_elements(result, name.empty() ? +is_number : +is_finite)) return;
    for (ValueId input : op.inputs) {
      // Lets go of a chain's intermediate results one by one.
      if (--readers_[input] == 0) graph_.weights[weights_[input]].tensor = {};
    }
    weights_[op.outputs[0]] = static_cast<int>(graph_.weights.size());
    graph_.weights.push_back({op.outputs[0], result, false, std::move(name)});
    op.outputs.clear();
  }

  Graph& graph_;
  bool (*may_read_)(const Graph::Weight&);
  std::vector<int> weights_, readers_;
};

void fold(Graph& graph, bool (*may_read)(const Graph::Weight&)) {
  Folder(graph, may_read).fold_all();
  std::erase_if(graph.weights, [](const Graph::Weight& weight) { return !weight.tensor.defined(); });
}

}  // namespace

void fold_constants(Graph& graph) { fold(graph, is_constant); }
void fold_weights(Graph& graph) { fold(graph, is_readable); }

}  // namespace gradcast::detail
