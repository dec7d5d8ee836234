#include <gradcast/autograd.h>
#include <gradcast/runner.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "autograd/passes.h"
#include "autograd/trace.h"
#include "plan.h"

namespace gradcast {

using namespace detail;

namespace {

Graph trace_for_runner(const std::vector<RunnerInput>& inputs, const TensorFunction& function) {
  const Trace trace;
  const GradMode gradients(true);  // The function may compute some of its outputs as gradients.
  InputSymbols symbols;
  Tensors arguments;
  for (const RunnerInput& input : inputs) {
    const std::string name = message("argument ", arguments.size());
    arguments.push_back(placeholder(name, {input.largest.dtype(), symbols.shape_for(name, sizes_of(input.largest),
                                                                                    input.dynamic, Freedom::Follows)}));
  }
  const Tensors outputs = function(arguments);
  for (const Trace::Write& write : trace.writes()) {
    if (node_of(write.slot).role() == Role::Gradient) continue;
    fail("Runner: the function changes ", describe(node_of(write.slot)),
         "; pass net.in_eval_mode(), and state as arguments and results");
  }
  return build_graph(outputs, arguments);
}

size_t bytes_of(const Plan& plan, ValueId value) {
  return View{.sizes = plan.sizes(value)}.count() * element_size(plan.graph().values[value].dtype);
}

}  // namespace

struct Runner::State {
  struct Axis {
    int64_t size, largest;
  };

  explicit State(Graph graph) : plan(std::move(graph), {}) {}

  void apply_sizes() {
    if (!resized) return;
    plan.resize([&](const Atom& symbol) { return axes.find(symbol.name)->second.size; });
    resized = false;
  }

  Plan plan;
  std::map<std::string, Axis, std::less<>> axes;
  bool resized = true;
  Tensors results;  ///< Outputs are copied from here at the end, so that they may overlap inputs.
  Tensor scratch;
};

Runner::Runner(const std::vector<RunnerInput>& inputs, const TensorFunction& function) {
  Graph graph = trace_for_runner(inputs, function);
  bring_to_cpu(graph);
  settle_sizes(graph, false);
  for (Graph::Weight& weight : graph.weights) weight.tensor = snapshot(weight.tensor);
  prepare(graph);
  require_unpinned(graph);
  optimize(graph);
  for (const Graph::Op& op : graph.ops) {
    if (op.kind == OpKind::Rfft || op.kind == OpKind::Irfft)
      fail("Runner: ", op.kind, " allocates memory, so it cannot run in real time");
  }
  state_ = std::make_unique<State>(std::move(graph));
  Plan& plan = state_->plan;

  Tensors samples;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const ValueId value = plan.graph().inputs[i].value;
    samples.push_back(host_copy(inputs[i].largest, inputs[i].largest.dtype()));
    plan.bind(value, value_of(samples[i]).view.data);
    for (const Dim& size : plan.graph().values[value].shape) {
      for_each_symbol(size, [&](const Atom& symbol) { state_->axes[symbol.name] = {symbol.sample, symbol.sample}; });
    }
  }
  for (const ValueId output : plan.graph().outputs) {
    const ValueType& type = plan.graph().values[output];
    plan.bind(output, value_of(state_->results.emplace_back(uninitialized(type.dtype, type.shape))).view.data);
  }
  // A run at the largest sizes shows how much working memory kernels take. At smaller ones they may pack a matrix or
  // rearrange a tensor that they here read in place.
  size_t largest = 0;
  for (const ValueType& type : plan.graph().values)
    largest = std::max<size_t>(largest, sample(type.shape.numel()) * element_size(type.dtype));
  state_->apply_sizes();
  const Confined confined({});
  plan.run();
  const size_t bytes = Confined::wanted_bytes() + 3 * largest + (size_t{1} << 18);
  state_->scratch = uninitialized(uint8, {bytes});
  std::memset(value_of(state_->scratch).view.data, 0, bytes);
}

Runner::Runner(Runner&&) noexcept = default;
Runner& Runner::operator=(Runner&&) noexcept = default;
Runner::~Runner() = default;

void Runner::resize(std::string_view axis, int64_t size) {
  const auto found = state_->axes.find(axis);
  if (found == state_->axes.end()) fail("Runner: no dynamic axis is named '", axis, "'");
  if (size < 1 || size > found->second.largest)
    fail("Runner: found the size ", size, " for '", axis, "', expected 1 to ", found->second.largest);
  if (std::exchange(found->second.size, size) != size) state_->resized = true;
}

Shape Runner::output_shape(size_t output) {
  if (output >= state_->results.size()) fail("Runner: there are only ", state_->results.size(), " outputs");
  state_->apply_sizes();
  return shape_of(state_->plan.sizes(state_->plan.graph().outputs[output]));
}

void Runner::run(std::span<const void* const> inputs, std::span<void* const> outputs) {
  Plan& plan = state_->plan;
  const Graph& graph = plan.graph();
  if (inputs.size() != graph.inputs.size() || outputs.size() != graph.outputs.size()) {
    fail("Runner: found ", inputs.size(), " inputs and ", outputs.size(), " outputs, expected ", graph.inputs.size(),
         " and ", graph.outputs.size());
  }
  if (std::count(inputs.begin(), inputs.end(), nullptr) + std::count(outputs.begin(), outputs.end(), nullptr) > 0)
    fail("Runner: a buffer is null");
  state_->apply_sizes();
  for (size_t i = 0; i < inputs.size(); ++i) plan.bind(graph.inputs[i].value, const_cast<void*>(inputs[i]));
  const View& scratch = value_of(state_->scratch).view;
  const Confined confined({scratch.as<std::byte>(), static_cast<size_t>(scratch.count())});
  plan.run();
  for (size_t i = 0; i < outputs.size(); ++i)
    std::memcpy(outputs[i], value_of(state_->results[i]).view.data, bytes_of(plan, graph.outputs[i]));
}

}  // namespace gradcast
