#include "traced_call.h"

#include <gradcast/autograd.h>

#include <algorithm>

#include "autograd/run_op.h"
#include "autograd/value.h"
#include "devices.h"

namespace gradcast::detail {

TracedCall::TracedCall(const TensorFunction& function, std::span<const Tensor> inputs)
    : grad_enabled_(is_grad_enabled()), held_inputs_(inputs.size()) {
  Plan::Options options;
  std::vector<View> views;
  for (const Tensor& input : inputs) {
    require_elements("compile", input);
    arguments_.push_back({value_of(input).view, input.requires_grad()});
    views.push_back(value_of(input).view);
    options.input_strides.push_back(value_of(input).view.strides);
  }
  std::vector<std::weak_ptr<const Node>> nodes;
  std::vector<Device> output_devices;
  Graph graph = trace(function, inputs, nodes, output_devices);
  const Device device = device_of(graph, views);
  prepare(graph, device);
  if (!device.is_cpu()) options.devices = place_ops(graph, views, output_devices, device);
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
    options.first_result += assignment.output >= 0 ? 1 : 0;
  }
  plan_.emplace(std::move(graph), options);
  for (const Graph::Weight& weight : plan_->graph().weights) {
    if (node_of(weight.tensor).is_slot()) slots_read_.push_back(&weight);
  }
}

Graph TracedCall::trace(const TensorFunction& function, std::span<const Tensor> inputs,
                        std::vector<std::weak_ptr<const Node>>& nodes, std::vector<Device>& output_devices) {
  const Trace trace(Trace::Devices::Tracked);
  Tensors arguments;
  for (const Tensor& input : inputs) {
    arguments.push_back(
        placeholder(message("argument ", arguments.size()), {input.dtype(), shape_of(sizes_of(input))}));
    value_of(arguments.back()).view.device = input.device();
    value_of(arguments.back()).view.follows = value_of(input).view.follows;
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
  for (const Tensor& output : outputs) output_devices.push_back(output.device());
  Graph graph = build_graph(outputs, arguments, trace.start());
  flags_ = trace.flags();
  nodes = trace.nodes();
  for (const Tensor& argument : arguments) nodes.push_back(TensorAccess::weak(argument));
  return graph;
}

bool TracedCall::applies_to(std::span<const Tensor> inputs) const {
  const auto is_like = [](const Tensor& input, const Argument& argument) {
    const View& view = value_of(input).view;
    return view.device == argument.view.device && view.dtype == argument.view.dtype &&
           view.sizes == argument.view.sizes && has_strides(view, argument.view.strides) &&
           input.requires_grad() == argument.requires_grad && value_of(input).storage != nullptr;
  };
  return grad_enabled_ == is_grad_enabled() &&
         std::equal(inputs.begin(), inputs.end(), arguments_.begin(), arguments_.end(), is_like) &&
         std::all_of(flags_.begin(), flags_.end(),
                     [](const Trace::Flag& entry) { return !entry.was_read || *entry.flag == entry.before; }) &&
         std::all_of(slots_read_.begin(), slots_read_.end(), [&](const Graph::Weight* slot) {
           const View& view = value_of(slot->tensor).view;
           return view.dtype == plan_->graph().values[slot->value].dtype && view.device == plan_->device(slot->value);
         });
}

Value TracedCall::fresh_value(int output) const {
  Value value = Value::of_type(plan_->graph().values[plan_->graph().outputs[output]]);
  value.view.device = plan_->device(plan_->graph().outputs[output]);
  value.allocate(row_major_strides(value.view.sizes));
  return value;
}

Tensor TracedCall::unused_tensor(Result& result) const {
  std::swap(result.recent[0], result.recent[1]);
  Tensor& tensor = result.recent[0];
  if (!tensor.defined() || TensorAccess::handle_count(tensor) > 1 || value_of(tensor).storage.use_count() > 1 ||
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
      // A spare that came from the slot may still be shared with a snapshot, or be of a type or on a device that the
      // slot once had.
      const ValueId output = graph.outputs[assignment.output];
      const View& spare = assignment.spare.view;
      if (assignment.spare.storage.use_count() != 1 || spare.dtype != graph.values[output].dtype ||
          spare.device != plan_->device(output))
        assignment.spare = fresh_value(assignment.output);
      plan_->bind(output, spare.data);
    } else if (value.storage.use_count() > 1) {
      value = value_of(run_op(OpKind::Contiguous, {snapshot(assignment.slot)}));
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
