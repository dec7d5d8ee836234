#include <gradcast/autograd.h>
#include <gradcast/export/gradients.h>
#include <gradcast/ops/creation.h>

#include <algorithm>

#include "export/capture.h"

namespace gradcast {

using namespace detail;

namespace {

NamedTensors outputs_and_gradients(const ExportSource& source, NamedTensors inputs,
                                   const std::vector<std::string>& names) {
  NamedTensors targets;
  for (NamedTensors::value_type& entry : inputs) {
    const std::string& name = entry.first;
    Tensor& input = entry.second;
    const bool wanted =
        names.empty() ? is_floating_point(input.dtype()) : std::find(names.begin(), names.end(), name) != names.end();
    if (wanted) targets.emplace_back(name, input = input.detach().requires_grad_());
  }
  for (const std::string& name : names) {
    const auto has_name = [&](const auto& entry) { return entry.first == name; };
    if (std::any_of(targets.begin(), targets.end(), has_name)) continue;
    const auto slot = std::find_if(source.slots.begin(), source.slots.end(), has_name);
    if (slot == source.slots.end() || !slot->second.requires_grad())
      fail("with_gradients: '", name, "' is neither an input nor an unfrozen parameter");
    targets.push_back(*slot);
  }
  if (targets.empty())
    fail("with_gradients: no input is floating-point; name the parameters whose gradients are wanted");
  NamedTensors outputs = source.function(inputs);
  if (outputs.empty()) return outputs;
  const std::vector<std::string> output_names = names_for(outputs, {}, "output");
  for (size_t i = 0; i < outputs.size(); ++i) outputs[i].first = output_names[i];
  const Tensors gradients = grad({outputs[0].second.sum()}, without_names(targets), {.allow_unused = true});
  for (size_t i = 0; i < targets.size(); ++i) {
    outputs.emplace_back(targets[i].first + ".grad",
                         gradients[i].defined() ? gradients[i] : zeros_like(targets[i].second));
  }
  return outputs;
}

}  // namespace

Exportable with_gradients(const Exportable& source, const std::vector<std::string>& names) {
  ExportSource extended = source_of(source);
  if (!extended.function)
    fail("with_gradients: this needs a module or a function; for computed tensors, export the result of grad()");
  extended.function = [plain = source_of(source), names](const NamedTensors& inputs) {
    return outputs_and_gradients(plain, inputs, names);
  };
  return Exportable(extended);
}

Exportable detail::training_step(const nn::ModuleBase& net, const optim::Optimizer& optimizer,
                                 const NamedFunction& loss, const Samples& samples) {
  ExportSource source{.samples = samples, .slots = slot_paths(net), .training = true, .threads_state = true};
  std::unordered_map<const Node*, std::string> paths;
  for (const auto& [path, slot] : source.slots) paths[&node_of(slot)] = path;
  const std::vector<optim::ParamGroup>& groups = optimizer.groups();
  for (size_t index = 0; index < groups.size(); ++index) {
    const optim::ParamGroup& group = groups[index];
    for (const auto& [name, slot] : group.hyperparameters)
      source.slots.emplace_back(groups.size() == 1 ? name : message(name, ".", index), slot);
    for (size_t i = 0; i < group.parameters.size(); ++i) {
      const auto path = paths.find(&node_of(group.parameters[i]));
      if (path == paths.end()) continue;
      for (const auto& [name, slot] : group.states[i]) source.slots.emplace_back(path->second + "." + name, slot);
    }
  }
  source.function = [optimizer, loss](const NamedTensors& inputs) {
    optimizer.zero_grad();
    NamedTensors outputs = loss(inputs);
    if (outputs.empty()) fail("training_step: the function returns no loss");
    outputs[0].first = "loss";
    outputs[0].second.backward();
    optimizer.step();
    return outputs;
  };
  return Exportable(source);
}

}  // namespace gradcast
