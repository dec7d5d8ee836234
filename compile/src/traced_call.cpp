#include "traced_call.h"

#include <gradcast/autograd.h>

#include <algorithm>
#include <cstring>

#include "autograd/run_op.h"

namespace gradcast::detail {

TracedCall::TracedCall(const TensorFunction& function, std::span<const Tensor> inputs)
    : grad_enabled_(is_grad_enabled()), held_inputs_(inputs.size()) {
  Plan::Options options;
  for (const Tensor& input : inputs) {
    require_elements("compile", input);
    arguments_.push_back({value_of(input).view, input.requires_grad()});
    options.input_strides.push_back(value_of(input).view.strides);
  }
  std::vector<std::weak_ptr<const Node>> nodes;
  Graph graph = trace(function, inputs, nodes);
  prepare(graph);
  for (const auto& recorded : nodes) {
    const std::shared_ptr<const Node> node = recorded.lock();
    if (node == nullptr) continue;
    fail("compile: the function keeps a traced tensor of shape ", node->outputs[0].view.sizes,
         " in a variable outside it, which "
         "later calls would not update; return the tensor, or assign it to a gc::Buffer");
  }

  std::unordered_map<const Node*, ValueId> old_values;
  for (const Graph::Weight& weight : graph.weights) old_values[&node_of(weight.tensor)] = weight.value;
  options.replaces.resize(graph.outputs.size(), -1);
  for (const Assignment& assignment : assignments_) {
    const auto old_value = old_values.find(&node_of(assignment.slot));
    if (assignment.output >= 0 && old_value != old_values.end())
      options.replaces[assignment.output] = old_value->second;
  }
  plan_.emplace(std::move(graph), options);
  for (const Graph::Weight& weight : plan_->graph().weights) {
    if (node_of(weight.tensor).is_slot()) slots_read_.push_back(&weight);
  }
}

Graph TracedCall::trace(const TensorFunction& function, std::span<const Tensor> inputs,
                        std::vector<std::weak_ptr<const Node>>& nodes) {
  const Trace trace;
  Tensors arguments;
  for (const Tensor& input : inputs) {
    arguments.push_back(
        placeholder(message("argument ", arguments.size()), {input.dtype(), shape_of(sizes_of(input))}));
    node_of(arguments.back()).requires_grad = node_of(input).requires_grad;
  }
  const Tensors returned = function(arguments);
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (arguments_[i].requires_grad && arguments[i].grad().defined()) {
      fail("compile: backward reaches argument ", i,
           ", but gradients do not leave a compiled function; detach it, or capture it if it is a parameter");
    }
  }

  // Assignments come first, so that a value that is both assigned and returned is computed in its slot.
  Tensors outputs;
  const auto output_for = [&](const Tensor& tensor) {
    if (tensor.defined()) outputs.push_back(tensor.detach());
    return tensor.defined() ? static_cast<int>(outputs.size()) - 1 : -1;
  };
  for (const Trace::Write& write : trace.writes()) {
    if (!node_of(write.slot).identity->local) assignments_.push_back({write.slot, output_for(write.value)});
  }
  for (const Tensor& tensor : returned) results_.push_back({output_for(tensor)});
  Graph graph = build_graph(outputs, arguments, trace.start());
  flags_ = trace.flags();
  nodes = trace.nodes();
  for (const Tensor& argument : arguments) nodes.push_back(TensorAccess::weak(argument));
  return graph;
}

bool TracedCall::applies_to(std::span<const Tensor> inputs) const {
  const auto is_like = [](const Tensor& input, const Argument& argument) {
    const View& view = value_of(input).view;
    return view.dtype == argument.view.dtype && view.sizes == argument.view.sizes &&
           has_strides(view, argument.view.strides) && input.requires_grad() == argument.requires_grad &&
           value_of(input).storage != nullptr;
  };
  return grad_enabled_ == is_grad_enabled() &&
         std::equal(inputs.begin(), inputs.end(), arguments_.begin(), arguments_.end(), is_like) &&
         std::all_of(flags_.begin(), flags_.end(),
                     [](const Trace::Flag& entry) { return !entry.was_read || *entry.flag == entry.before; }) &&
         std::all_of(slots_read_.begin(), slots_read_.end(), [&](const Graph::Weight* slot) {
           return slot->tensor.dtype() == plan_->graph().values[slot->value].dtype;
         });
}

Value TracedCall::fresh_value(int output) const {
  Value value = Value::of_type(plan_->graph().values[plan_->graph().outputs[output]]);
  value.allocate(row_major_strides(value.view.sizes));
  return value;
}

Tensor TracedCall::unused_tensor(Result& result) const {
  std::swap(result.recent[0], result.recent[1]);
  Tensor& tensor = result.recent[0];
  if (!tensor.defined() || !TensorAccess::is_only_handle(tensor) || value_of(tensor).storage.use_count() > 1 ||
      node_of(tensor).identity) {
    tensor = make_leaf(fresh_value(result.output));
  }
  return tensor;
}

void TracedCall::run(std::span<const Tensor> inputs, Tensors& outputs, std::string* profile) {
  const Graph& graph = plan_->graph();
  for (size_t i = 0; i < inputs.size(); ++i) {
    // Held, so that an argument that is itself a slot is not updated in place while it is read.
    if (node_of(inputs[i]).is_slot()) held_inputs_[i] = value_of(inputs[i]).storage;
    plan_->bind(graph.inputs[i].value, value_of(inputs[i]).view.data);
  }
  for (Assignment& assignment : assignments_) {
    if (assignment.output < 0) continue;
    Value& value = value_of(assignment.slot);
    if (!plan_->works_in_place(assignment.output)) {
      // A spare that came from the slot may still be shared with a snapshot, or be of a type that the slot once had.
      const DType dtype = graph.values[graph.outputs[assignment.output]].dtype;
      if (assignment.spare.storage.use_count() != 1 || assignment.spare.view.dtype != dtype)
        assignment.spare = fresh_value(assignment.output);
      plan_->bind(graph.outputs[assignment.output], assignment.spare.view.data);
    } else if (value.storage.use_count() > 1) {
      Value copy = fresh_value(assignment.output);
      std::memcpy(copy.view.data, value.view.data, value.view.count() * element_size(value.view.dtype));
      value = std::move(copy);
    }
  }
  for (const Graph::Weight* slot : slots_read_) plan_->bind(slot->value, value_of(slot->tensor).view.data);
  outputs.clear();
  for (Result& result : results_) {
    outputs.push_back(result.output < 0 ? Tensor() : unused_tensor(result));
    if (result.output >= 0) plan_->bind(graph.outputs[result.output], value_of(outputs.back()).view.data);
  }

  if (profile == nullptr) {
    plan_->run();
  } else {
    *profile = plan_->run_timed();
  }

  for (Assignment& assignment : assignments_) {
    Node& slot = node_of(assignment.slot);
    if (assignment.output >= 0 && !plan_->works_in_place(assignment.output))
      std::swap(slot.outputs[0], assignment.spare);
    slot.identity->empty = assignment.output < 0;
    ++slot.identity->version;
  }
  for (const Trace::Flag& entry : flags_) {
    if (entry.was_set) *entry.flag = entry.after;
  }
  std::fill(held_inputs_.begin(), held_inputs_.end(), nullptr);
}

}  // namespace gradcast::detail
