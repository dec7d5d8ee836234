#include <algorithm>

#include "lookup.h"
#include "rewrites.h"

// Both of PyTorch's exporters store equal weights once, as the ones and zeros of fresh layers are.
namespace gradcast::detail::importing {
namespace {

/// The dynamo exporter merges nothing larger.
constexpr int64_t largest_merged = 1024;

using Positions = std::unordered_map<std::string, size_t>;

/// The float initializers that are not inputs, and for which the file does not name a parameter or a buffer.
Positions plain_weights(const onnx::Model& model) {
  Positions found;
  for (size_t i = 0; i < model.initializers.size(); ++i) {
    const onnx::Initializer& weight = model.initializers[i];
    const bool nameless = weight.trained == true && is_made_up(weight.name);
    if ((!weight.trained || nameless) && is_floating_point(weight.value.dtype())) found[weight.name] = i;
  }
  for (const onnx::ValueInfo& input : model.inputs) found.erase(input.name);
  return found;
}

void add_copy(onnx::Model& model, size_t original, const std::string& name) {
  onnx::Initializer copy = model.initializers[original];
  copy.name = name;
  model.initializers.push_back(std::move(copy));
}

// TorchScript leaves an Identity with the lost weight's name. The values of the module's own code start with a slash.
void restore_from_identities(onnx::Model& model) {
  Positions weights = plain_weights(model);
  std::unordered_set<std::string> outputs;
  for (const onnx::ValueInfo& output : model.outputs) outputs.insert(output.name);
  std::vector<onnx::Node> kept;
  for (onnx::Node& node : model.nodes) {
    const auto source = weights.find(input_of(node, 0));
    if (node.op_type == "Identity" && source != weights.end() && node.outputs.size() == 1 && !node.outputs[0].empty() &&
        !node.outputs[0].starts_with('/') && !outputs.contains(node.outputs[0])) {
      add_copy(model, source->second, node.outputs[0]);
    } else {
      kept.push_back(std::move(node));
    }
  }
  model.nodes = std::move(kept);
}

/// Such as "body.0." for "body.0.weight".
std::string module_of(const std::string& weight) { return weight.substr(0, weight.rfind('.') + 1); }

struct WeightUse {
  onnx::Node* node;
  size_t index;

  /// What PyTorch calls the weight in this place.
  std::string member(const std::string& merged) const {
    static const Names of_layers{"", "weight", "bias", "running_mean", "running_var"};
    const bool is_layer =
        node->op_type.ends_with("Normalization") || is_one_of(node->op_type, "Conv ConvTranspose Gemm");
    return is_layer && index > 0 && index < of_layers.size() ? of_layers[index]
                                                             : merged.substr(module_of(merged).size());
  }
};

// The reader restores the weights that dynamo's notes name. Of the others, only one whose elements are all equal is
// taken to be merged rather than tied.
void split_uniform_weights(onnx::Model& model) {
  const Positions weights = plain_weights(model);
  std::vector<std::vector<WeightUse>> uses(model.initializers.size());
  for (onnx::Node& node : model.nodes) {
    for (size_t i = 0; i < node.inputs.size() && !node.outputs.empty(); ++i) {
      const auto found = weights.find(node.inputs[i]);
      if (found != weights.end() && !is_one_of(node.op_type, "Shape Size CastLike"))
        uses[found->second].push_back({&node, i});
    }
  }
  // A layer's module is known from a weight that is the layer's alone.
  std::unordered_map<const onnx::Node*, std::string> modules;
  for (size_t i = 0; i < uses.size(); ++i) {
    const std::string module = module_of(model.initializers[i].name);
    if (uses[i].size() == 1 && !module.empty()) modules.try_emplace(uses[i][0].node, module);
  }
  FreshNames names(model);
  for (size_t i = 0; i < uses.size(); ++i) {
    const Tensor value = model.initializers[i].value;
    if (uses[i].size() < 2 || value.dim() == 0 || value.numel() > largest_merged || few_values(value).size() != 1)
      continue;
    const std::string merged = model.initializers[i].name;
    const auto name_for = [&](const WeightUse& use) {
      const auto module = modules.find(use.node);
      return (module == modules.end() ? use.node->outputs[0] + "." : module->second) + use.member(merged);
    };
    auto keeper =
        std::find_if(uses[i].begin(), uses[i].end(), [&](const auto& use) { return name_for(use) == merged; });
    if (keeper == uses[i].end()) keeper = uses[i].begin();
    for (const WeightUse& use : uses[i]) {
      if (&use == &*keeper) continue;
      // The copy of a value that the exporter made up must look made up too.
      use.node->inputs[use.index] = names.like(module_of(merged).empty() ? merged : name_for(use));
      add_copy(model, i, use.node->inputs[use.index]);
    }
  }
}

}  // namespace

void untie_weights(onnx::Model& model) {
  if (!model.producer.starts_with("pytorch")) return;
  // Only dynamo names its nodes like this.
  const auto by_dynamo = [](const onnx::Node& node) { return node.name.starts_with("node_"); };
  if (std::any_of(model.nodes.begin(), model.nodes.end(), by_dynamo)) {
    split_uniform_weights(model);
  } else {
    restore_from_identities(model);
  }
}

}  // namespace gradcast::detail::importing
