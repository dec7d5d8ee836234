#include <unordered_set>

#include "operators/operators.h"
#include "rewrites.h"

namespace gradcast::detail::importing {

void untie_weights(onnx::Model& /*model*/) {}
void free_batch(onnx::Model& /*model*/) { fail("dynamic_batch is not built yet"); }
void join_pieces(onnx::Model& /*model*/) {}

void mark_weights(onnx::Model& model, const std::vector<std::string>& /*trainable*/) {
  std::unordered_set<std::string> settings, learnt;
  for (const onnx::ValueInfo& output : model.outputs) learnt.insert(output.name);
  for (auto node = model.nodes.rbegin(); node != model.nodes.rend(); ++node) {
    if (node->op_type == "Shape" || node->op_type == "Size") continue;
    const Operator& op = *find_operator(node->op_type);
    const auto feeds = [&](const auto& set) {
      return std::any_of(node->outputs.begin(), node->outputs.end(),
                         [&](const std::string& name) { return set.contains(name); });
    };
    const bool feeds_setting = feeds(settings), feeds_learnt = feeds(learnt);
    for (size_t i = 0; i < node->inputs.size(); ++i) {
      const InputSet input = i < 32 ? inputs(i) : 0;
      if (feeds_setting || (op.settings & input) != 0) settings.insert(node->inputs[i]);
      if (feeds_learnt && ((op.settings | op.untrained) & input) == 0) learnt.insert(node->inputs[i]);
    }
  }
  for (onnx::Initializer& initializer : model.initializers) {
    initializer.is_weight = !settings.contains(initializer.name);
    initializer.trained = initializer.trained.value_or(initializer.value.dim() > 0) &&
                          is_floating_point(initializer.value.dtype()) && learnt.contains(initializer.name);
  }
}

bool matches(std::string_view pattern, std::string_view name) {
  size_t star = pattern.find('*');
  if (star == pattern.npos) return pattern == name;
  if (!name.starts_with(pattern.substr(0, star))) return false;
  for (name.remove_prefix(star); pattern.remove_prefix(star + 1), (star = pattern.find('*')) != pattern.npos;) {
    const size_t found = name.find(pattern.substr(0, star));
    if (found == name.npos) return false;
    name.remove_prefix(found + star);
  }
  return name.ends_with(pattern);
}

}  // namespace gradcast::detail::importing
