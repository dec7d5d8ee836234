#include "norm_rounding.h"

#include <gradcast/autograd.h>
#include <gradcast/ops.h>

#include <algorithm>
#include <cmath>

#include "autograd/run_op.h"

namespace gradcast::detail {
namespace {

bool has_node(const onnx::Model& model, std::string_view op_type) {
  const auto is_of_type = [&](const onnx::Node& node) { return node.op_type == op_type; };
  return std::any_of(model.nodes.begin(), model.nodes.end(), is_of_type);
}

/// How many deviations the farthest mean is from zero, rounded.
double farthest_mean(const Graph::Op& op, const Tensor& means, const Tensor& variances) {
  const double eps = std::get<Epsilon>(op.attributes).value;
  const Tensor distances = abs(means.to(float64)) / sqrt(variances.to(float64) + eps);
  return std::round(max(where(isnan(distances), 0, distances)).item<double>());
}

std::string layer_norm_cause(const Graph::Op& op, const Tensors& inputs) {
  // The error grows with the square of the distance, which from here on costs four bits.
  constexpr double harmful_distance = 4;
  const Tensor rows = inputs[0].to(float64);
  const double distance = farthest_mean(op, mean(rows, -1), var(rows, -1, {.correction = 0}));
  if (distance < harmful_distance) return "";
  return message("ONNX Runtime's LayerNormalization loses the variance of values that are far from zero, and here a ",
                 "mean is ", distance, " times its standard deviation. Subtract the mean before the norm, or export ",
                 "at opset 16, where the norm is written as simpler ops");
}

std::string batch_norm_cause(const Graph::Op& op, const Tensors& inputs) {
  // The error grows with the distance, which from here on costs four bits.
  constexpr double harmful_distance = 16;
  const double distance = farthest_mean(op, inputs[3], inputs[4]);
  if (distance < harmful_distance) return "";
  return message("ONNX Runtime's BatchNormalization loses digits of values that are far from zero, and here a running ",
                 "mean is ", distance, " times its standard deviation. Subtract the mean before the norm");
}

}  // namespace

std::string norm_rounding_cause(const onnx::Model& model, const Graph::Op& op, const Tensors& inputs,
                                const Tensor& result, Comparison& comparison) {
  const bool is_layer_norm = op.kind == OpKind::LayerNorm && has_node(model, "LayerNormalization");
  const bool is_batch_norm = op.kind == OpKind::BatchNorm && has_node(model, "BatchNormalization");
  if (!is_layer_norm && !is_batch_norm) return "";
  // A norm also magnifies a difference that its input has already, which is not its own doing.
  const NoGrad no_grad;
  const Shape no_sizes;
  const Tensor own_result = run_op({op.kind, op.attributes, inputs, no_sizes})[0];
  if (comparison.difference(result, own_result).empty()) return "";
  return is_layer_norm ? layer_norm_cause(op, inputs) : batch_norm_cause(op, inputs);
}

}  // namespace gradcast::detail
