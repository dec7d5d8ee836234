#include "devices.h"

#include <algorithm>

#include "autograd/placement.h"
#include "autograd/value.h"

namespace gradcast::detail {
namespace {

class OpPlacer {
 public:
  OpPlacer(Graph& graph, std::span<const View> inputs, Device device)
      : graph_(graph), device_(device), devices_(graph.values.size()), constant_(graph.values.size()) {
    for (size_t i = 0; i < inputs.size(); ++i) devices_[graph.inputs[i].value] = inputs[i].device;
    for (const Graph::Weight& weight : graph.weights) {
      devices_[weight.value] = value_of(weight.tensor).view.device;
      constant_[weight.value] = devices_[weight.value].is_cpu() && !node_of(weight.tensor).is_slot();
      if (constant_[weight.value]) tensors_[weight.value] = weight.tensor;
    }
  }

  std::vector<Device> place(const std::vector<Device>& outputs) {
    follow_inputs();
    move_constant_work(outputs);
    std::vector<Graph::Op> on_device;
    for (Graph::Op& op : std::exchange(graph_.ops, {})) {
      if (devices_[op.outputs[0]].is_cpu()) {
        graph_.ops.push_back(std::move(op));
        continue;
      }
      if (std::holds_alternative<Device>(op.attributes)) op.attributes = {};
      for (ValueId& input : op.inputs) input = sent(input);
      on_device.push_back(std::move(op));
    }
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (!outputs[i].is_cpu()) graph_.outputs[i] = sent(graph_.outputs[i]);
    }
    for (const auto* ops : {&before_moves_, &moves_, &on_device})
      graph_.ops.insert(graph_.ops.end(), ops->begin(), ops->end());
    return devices_;
  }

 private:
  void follow_inputs() {
    for (const Graph::Op& op : graph_.ops) {
      const auto* target = std::get_if<Device>(&op.attributes);
      if (target != nullptr && target->is_cpu()) {
        fail("compile: the function copies a tensor of shape ", graph_.values[op.inputs[0]].shape, " from ", device_,
             " to the CPU, by to() or by assigning to a slot there; return it instead, or move that slot");
      }
      const bool on_device =
          std::any_of(op.inputs.begin(), op.inputs.end(), [&](ValueId input) { return !devices_[input].is_cpu(); });
      const bool constant =
          std::all_of(op.inputs.begin(), op.inputs.end(), [&](ValueId input) { return constant_[input]; });
      for (const ValueId output : op.outputs) {
        devices_[output] = on_device || target != nullptr ? device_ : Device();
        constant_[output] = constant && target == nullptr;
      }
    }
  }

  // What is made from constants alone, such as a causal mask, is made on the device unless the CPU needs it.
  void move_constant_work(const std::vector<Device>& outputs) {
    std::vector<bool> needed_on_cpu(devices_.size());
    for (size_t i = 0; i < outputs.size(); ++i)
      needed_on_cpu[graph_.outputs[i]] = needed_on_cpu[graph_.outputs[i]] || outputs[i].is_cpu();
    for (auto op = graph_.ops.rbegin(); op != graph_.ops.rend(); ++op) {
      if (!devices_[op->outputs[0]].is_cpu()) continue;
      const bool stays =
          !constant_[op->outputs[0]] ||
          std::any_of(op->outputs.begin(), op->outputs.end(), [&](ValueId output) { return needed_on_cpu[output]; });
      for (const ValueId input : op->inputs) needed_on_cpu[input] = needed_on_cpu[input] || stays;
      for (const ValueId output : op->outputs) devices_[output] = stays ? Device() : device_;
    }
  }

  ValueId new_value(ValueId like, Device device) {
    graph_.values.push_back(graph_.values[like]);
    devices_.push_back(device);
    return static_cast<ValueId>(devices_.size()) - 1;
  }

  ValueId sent(ValueId value) {
    if (!devices_[value].is_cpu()) return value;
    if (const auto known = copies_.find(value); known != copies_.end()) return known->second;
    const ValueId copy = copies_[value] = new_value(value, device_);
    if (const auto tensor = tensors_.find(value);
        tensor != tensors_.end() && value_of(tensor->second).storage != nullptr) {
      graph_.weights.push_back({copy, operand_on(tensor->second, device_)});
    } else {
      const ValueId dense = new_value(value, {});
      before_moves_.push_back({OpKind::Contiguous, {}, {value}, {}, {dense}});
      moves_.push_back({OpKind::Identity, device_, {dense}, {}, {copy}});
    }
    return copy;
  }

  Graph& graph_;
  Device device_;
  std::vector<Device> devices_;
  std::vector<bool> constant_;
  std::unordered_map<ValueId, Tensor> tensors_;
  std::unordered_map<ValueId, ValueId> copies_;
  std::vector<Graph::Op> before_moves_, moves_;
};

}  // namespace

Device device_of(const Graph& graph, std::span<const View> inputs) {
  Device found;
  const auto note = [&](Device device) {
    if (!device.is_cpu() && !found.is_cpu() && device != found)
      fail("compile: the function uses both ", found, " and ", device,
           ", expected one GPU; compile a function for each");
    if (!device.is_cpu()) found = device;
  };
  for (const View& input : inputs) note(input.device);
  for (const Graph::Weight& weight : graph.weights) note(value_of(weight.tensor).view.device);
  for (const Graph::Op& op : graph.ops) {
    if (const auto* target = std::get_if<Device>(&op.attributes)) note(*target);
  }
  return found;
}

std::vector<Device> place_ops(Graph& graph, std::span<const View> inputs, const std::vector<Device>& outputs,
                              Device device) {
  return OpPlacer(graph, inputs, device).place(outputs);
}

}  // namespace gradcast::detail
