#include "live_model.h"

#include <gradcast/autograd.h>
#include <gradcast/ops.h>

#include <algorithm>
#include <numeric>
#include <unordered_set>

#include "autograd/size_program.h"
#include "autograd/trace.h"
#include "autograd/value.h"
#include "export/capture.h"

namespace gradcast::detail {
namespace {

/// The tensors marked by `as_input` that `outputs` depend on, in the order of a graph's inputs.
Tensors marked_inputs(Tensors pending) {
  std::map<uint64_t, Tensor> marked;
  std::unordered_set<const Node*> seen;
  while (!pending.empty()) {
    const Tensor tensor = std::move(pending.back());
    pending.pop_back();
    const Node& node = node_of(tensor);
    if (!seen.insert(&node).second) continue;
    if (node.role() == Role::Input) marked[node.sequence] = tensor;
    for (const Edge& edge : node.operands()) pending.push_back(edge.tensor);
  }
  Tensors inputs;
  for (const auto& entry : marked) inputs.push_back(entry.second);
  return inputs;
}

// Samples are kept, since they lie in the model's domain. Zeros, which input specs give, would hide most faults.
Tensor telling_sample(const Tensor& given, const Generator& generator) {
  const Tensor values = snapshot(given);
  if (!is_floating_point(values.dtype()) || any(values != 0).item<bool>()) return values;
  return rand(values.shape(), {.generator = generator, .dtype = values.dtype()});
}

/// Cuts an axis short, or makes it longer by starting over.
Tensor resized(const Tensor& values, int axis, int64_t size) {
  const int64_t present = sizes_of(values)[axis];
  if (present == size) return values;
  if (present == 0) fail("a sample is empty along its dynamic axis ", axis);
  return index_select(values, axis, remainder(arange(size), present));
}

std::vector<bool> random_values(const Graph& graph) {
  std::vector<bool> random(graph.values.size());
  for (const Graph::Op& op : graph.ops) {
    const bool draws = is_in_family<RandomOp>(op.kind);
    if (!draws && std::none_of(op.inputs.begin(), op.inputs.end(), [&](ValueId input) { return random[input]; }))
      continue;
    for (const ValueId output : op.outputs) random[output] = true;
  }
  return random;
}

}  // namespace

LiveModel::LiveModel(const ExportSource& source, const ExportOptions& options)
    : source_(source), graph_(capture(source, options)), random_(random_values(graph_)) {
  const Tensors given = without_names(source.samples.tensors);
  const Generator generator(0);
  for (const Tensor& input : source.function ? given : marked_inputs(given))
    samples_.push_back(telling_sample(input, generator));
  for (const Graph::Input& input : graph_.inputs) sample_sizes_.merge(symbols_of(graph_.values[input.value].shape));
  // Replaying the graph computes a training step's new weights, or a generator's draws, without storing anything.
  runs_eagerly_ = source.function && !source.threads_state && !assigns_slots();
}

bool LiveModel::assigns_slots() const {
  const Trace trace;
  const GradMode gradients(true);
  Tensors inputs;
  for (const Tensor& sample : samples_) inputs.push_back(placeholder("sample", type_of(sample)));
  source_.function(arguments(inputs));
  return !trace.writes().empty();
}

NamedTensors LiveModel::arguments(const Tensors& inputs) const {
  NamedTensors named;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const std::string& own_name = source_.samples.tensors[i].first;
    named.emplace_back(own_name.empty() ? graph_.inputs[i].name : own_name, snapshot(inputs[i]));
  }
  return named;
}

Tensors LiveModel::replayed(const LiveRun& run, const std::vector<ValueId>& wanted) const {
  Graph sized = graph_;
  sized.outputs = wanted;
  for (Graph::Op& op : sized.ops) {
    for (Dim& size : op.sizes) size = size_at(size, run.sizes);
  }
  Tensors inputs = run.inputs;
  while (inputs.size() < graph_.inputs.size()) inputs.push_back(graph_.inputs[inputs.size()].fallback);
  const NoGrad no_grad;
  return replay(sized, inputs);
}

Tensors LiveModel::values(const LiveRun& run) const {
  std::vector<ValueId> all(graph_.values.size());
  std::iota(all.begin(), all.end(), 0);
  return replayed(run, all);
}

LiveRun LiveModel::run_at(const AxisSizes& sizes) const {
  for (const SizeCondition& condition : conditions_of(graph_)) {
    // An op that fails says more about the cause than a requirement does.
    const bool is_left_to_ops = runs_eagerly_ && condition.kind != ConditionKind::Guard;
    if (!is_left_to_ops && size_at(condition.margin, sizes) < 0)
      fail("the file needs ", condition.statement, ", for ", condition.reason);
  }
  LiveRun run{sizes, samples_, {}};
  for (size_t i = 0; i < run.inputs.size(); ++i) {
    const Shape& shape = graph_.values[graph_.inputs[i].value].shape;
    for (int axis = 0; axis < shape.size(); ++axis)
      run.inputs[i] = resized(run.inputs[i], axis, size_at(shape[axis], sizes));
  }
  const GradMode gradients(true);  // The function may compute some of its outputs as gradients.
  run.outputs = runs_eagerly_ ? without_names(source_.function(arguments(run.inputs))) : replayed(run, graph_.outputs);
  if (run.outputs.size() != graph_.outputs.size())
    fail("verify: the function gave ", run.outputs.size(), " outputs, but ", graph_.outputs.size(), " when traced");
  for (Tensor& output : run.outputs) output = snapshot(output);
  return run;
}

// A model may refuse a size: a table of positions ends somewhere, and a U-Net needs multiples of its stride.
LiveRun LiveModel::with_other_size(const AxisSizes& sizes, const std::string& axis) const {
  const int64_t present = sizes.at(axis);
  AxisSizes tried = sizes;
  std::string refusal;
  for (const int64_t size : {present + 1, 2 * present, present - 1, present / 2}) {
    if (size < 1) continue;
    tried[axis] = size;
    try {
      return run_at(tried);
    } catch (const Error& error) {
      if (refusal.empty()) refusal = message("at ", size, ": ", error.what());
    }
  }
  fail("verify: the model takes no size near ", present, " for the axis '", axis, "' (", refusal,
       "); give one in the option sizes");
}

std::vector<LiveRun> LiveModel::runs(const AxisSizes& wanted) const {
  AxisSizes sizes = sample_sizes_;
  for (const auto& [axis, size] : wanted) {
    if (!sizes.contains(axis)) fail("verify: sizes names '", axis, "', which is not a dynamic axis of an input");
    if (size < 1) fail("verify: found the size ", size, " for the axis '", axis, "', expected 1 or more");
    sizes[axis] = size;
  }
  const LiveRun first = run_at(sample_sizes_);
  if (sizes.empty()) return {first};
  LiveRun second = wanted.empty() ? first : run_at(sizes);
  for (const auto& entry : sample_sizes_) {
    if (!wanted.contains(entry.first)) second = with_other_size(second.sizes, entry.first);
  }
  return {first, second};
}

}  // namespace gradcast::detail
