#include <algorithm>
#include <cmath>

#include "lookup.h"
#include "operators/operators.h"
#include "rewrites.h"

namespace gradcast::detail::importing {
namespace {

/// How the rest of the model uses a value.
enum Use : uint8_t {
  as_setting = 1,       ///< It decides a shape, an axis or the like.
  with_gradient = 2,    ///< An output's gradient reaches it.
  as_layer_weight = 4,  ///< Only moved about, it is a weight or bias of a product, a convolution or a recurrent layer.
  as_norm_weight = 8,   ///< The same for a norm, where exporters fill in ones and zeros if there is none.
  as_statistic = 16,    ///< Training may assign it.
  as_first_state = 32,
};

uint8_t place_of(const onnx::Node& node, size_t index) {
  const std::string& op = node.op_type;
  if (is_one_of(op, "LSTM GRU RNN")) return index == 5 || index == 6 ? as_first_state : index > 0 ? as_layer_weight : 0;
  if (op == "BatchNormalization" && index > 2) return as_statistic;
  if (op.ends_with("Normalization")) return index > 0 ? as_norm_weight : 0;
  return is_one_of(op, "Conv ConvTranspose Gemm MatMul PRelu") && index > 0 ? as_layer_weight : 0;
}

bool stops_gradients(const Settings& settings) {
  const std::string& op = settings.node.op_type;
  return op == "Cast" ? !is_floating_point(settings.dtype("to"))
                      : is_one_of(op,
                                  "ArgMax ArgMin Bernoulli Ceil Equal Floor Greater GreaterOrEqual Hardmax IsInf IsNaN "
                                  "Less LessOrEqual Round Sign");
}

std::unordered_map<std::string, uint8_t> find_uses(const onnx::Model& model) {
  std::unordered_map<std::string, uint8_t> uses;
  for (const onnx::ValueInfo& output : model.outputs) uses[output.name] = with_gradient;
  for (auto node = model.nodes.rbegin(); node != model.nodes.rend(); ++node) {
    if (is_one_of(node->op_type, "Shape Size EyeLike RandomNormalLike RandomUniformLike")) continue;
    const Operator& op = *find_operator(node->op_type);
    int passed = 0;
    for (const std::string& output : node->outputs) passed |= output.empty() ? 0 : uses[output];
    if (!is_one_of(op.name,
                   "Cast CastLike Concat Expand Identity Reshape Slice Split Squeeze Tile Transpose Unsqueeze"))
      passed &= as_setting | with_gradient;
    if (stops_gradients({*node, model.opset})) passed &= as_setting;
    for (size_t i = 0; i < node->inputs.size() && (i == 0 || op.name != "CastLike"); ++i) {
      const InputSet input = i < 32 ? inputs(i) : 0;
      uses[node->inputs[i]] |= (op.settings & input) != 0    ? as_setting
                               : (op.untrained & input) != 0 ? (passed & as_setting) | place_of(*node, i)
                                                             : passed | place_of(*node, i);
    }
  }
  return uses;
}

/// Dynamo names what it has folded after the function that made it, such as "zeros_1".
bool is_named_as_filling(std::string_view name) {
  return is_one_of(name.substr(0, name.find_last_not_of("_0123456789") + 1),
                   "zeros ones full zeros_like ones_like full_like new_zeros new_ones new_full");
}

bool is_named_as_statistic(std::string_view name) {
  return is_one_of(name.substr(name.find_last_of("._/") + 1), "mean std var variance");
}

/// Zeros among ones, or among numbers that no softmax survives.
bool is_mask(const std::vector<double>& values) {
  if (values.size() != 2 || (values[0] != 0 && values[1] != 0)) return false;
  const double other = values[0] + values[1];
  return other == 1 || std::abs(other) >= 1e4;
}

/// For a float initializer that a gradient reaches.
bool looks_learnt(const onnx::Initializer& initializer, uint8_t use) {
  const Sizes& sizes = view_of(initializer.value).sizes;
  if (sizes.empty() || initializer.value.numel() == 0) return false;
  if ((use & as_layer_weight) != 0) return true;
  const std::vector<double> values = few_values(initializer.value);
  if (is_named_as_statistic(initializer.name) || is_mask(values)) return false;
  if (values.size() > 1) return true;
  if (!std::isfinite(values[0]) || (use & as_first_state) != 0 || is_named_as_filling(initializer.name)) return false;
  // A fresh scale or shift loses its name when the exporter gives it more axes.
  const bool per_channel = std::count(sizes.begin(), sizes.end(), 1) == sizes.size() - 1;
  return !is_made_up(initializer.name) || (per_channel && (use & as_norm_weight) == 0);
}

}  // namespace

void mark_weights(onnx::Model& model, const std::vector<std::string>& trainable) {
  std::unordered_map<std::string, uint8_t> uses = find_uses(model);
  std::unordered_set<std::string> optional_inputs, unmatched(trainable.begin(), trainable.end());
  for (const onnx::ValueInfo& input : model.inputs) optional_inputs.insert(input.name);
  for (onnx::Initializer& initializer : model.initializers) {
    const uint8_t use = uses[initializer.name];
    const bool can_train = is_floating_point(initializer.value.dtype()) &&
                           (use & (with_gradient | as_setting | as_statistic)) == with_gradient;
    bool trained = can_train && (initializer.trained ? *initializer.trained : looks_learnt(initializer, use));
    for (const std::string& pattern : trainable) {
      if (!can_train || !matches(pattern, initializer.name)) continue;
      trained = true;
      unmatched.erase(pattern);
    }
    const bool is_named =
        initializer.trained ? initializer.is_weight : initializer.value.dim() > 0 && !is_made_up(initializer.name);
    const bool is_state = is_named || (use & as_statistic) != 0 || optional_inputs.contains(initializer.name);
    initializer.is_weight = (use & as_setting) == 0 && (trained || is_state);
    initializer.trained = trained;
  }
  for (const std::string& pattern : trainable) {
    if (unmatched.contains(pattern))
      fail("trainable: '", pattern, "' matches no float initializer that an output's gradient reaches");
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
