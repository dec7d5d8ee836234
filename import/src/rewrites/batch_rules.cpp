#include "batch_rules.h"

#include <algorithm>

#include "lookup.h"

namespace gradcast::detail::importing {
namespace {

constexpr std::string_view broadcasting =
    "Add And BitShift BitwiseAnd BitwiseOr BitwiseXor Div Equal Greater GreaterOrEqual Less LessOrEqual Max Mean Min "
    "Mod "
    "Mul Or PRelu Pow Sub Sum Where Xor";

constexpr std::string_view element_by_element =
    "Abs Acos Acosh Asin Asinh Atan Atanh Bernoulli BitwiseNot Cast CastLike Ceil Celu Clip Cos Cosh DequantizeLinear "
    "Dropout Elu Erf Exp Floor Gelu HardSigmoid HardSwish Identity IsInf IsNaN LeakyRelu Log Mish Neg Not "
    "QuantizeLinear "
    "RandomNormalLike RandomUniformLike Reciprocal Relu Round Selu Shrink Sigmoid Sign Sin Sinh Softplus Softsign Sqrt "
    "Swish Tan Tanh ThresholdedRelu";

/// These cannot mix the entries of an axis without changing its size.
constexpr std::string_view told_by_size =
    "ArgMax ArgMin Concat Expand Flatten Gemm MatMul OneHot Reshape Split Squeeze Tile Transpose Unsqueeze "
    "Upsample";

constexpr std::string_view batch_first =
    "AffineGrid Attention AveragePool Col2Im Conv ConvTranspose DepthToSpace GlobalAveragePool GlobalLpPool "
    "GlobalMaxPool GridSample GroupNormalization InstanceNormalization LRN LpPool RotaryEmbedding STFT SpaceToDepth";

bool slices_backwards(const Call& call, int axis) {
  if (!call.has_input(4)) return false;
  const Ints steps = call.ints(4), axes = call.has_input(3) ? call.ints(3) : Ints();
  for (int i = 0; i < std::ssize(steps); ++i) {
    if (steps[i] < 0 && (i < std::ssize(axes) ? axis_of(axes[i], call[0].dim()) : i) == axis) return true;
  }
  return false;
}

// Cropping one end of an axis and padding the other shifts it.
bool may_shift(const Call& call, int axis) {
  std::vector<Dim> pads = call.has_input(1) ? call.dims(1) : std::vector<Dim>();
  for (const int64_t pad : call.integers("pads", Ints())) pads.emplace_back(pad);
  if (!call.has_input(3)) return axis < std::ssize(pads) && !always_equal(pads[axis], 0);
  return std::any_of(pads.begin(), pads.end(), [](const Dim& pad) { return !is_proved(at_least(pad, 0)); });
}

// An axis that the equation sums over adds the samples up, even if another operand gives the result a batch.
bool reaches_einsum_result(const Call& call, size_t index, int axis) {
  std::string equation = call.text("equation");
  std::erase(equation, ' ');
  const size_t arrow = equation.find("->");
  const std::string terms = equation.substr(0, arrow);
  std::string term = terms + ",";
  for (size_t skipped = 0; skipped < index; ++skipped) term.erase(0, term.find(',') + 1);
  term = term.substr(0, term.find(','));
  if (const size_t dots = term.find("..."); dots != std::string::npos)
    term.replace(dots, 3, std::max(call[index].dim() + 3 - static_cast<int>(term.size()), 0), '.');
  if (axis >= std::ssize(term)) return false;
  const char label = term[axis];
  if (arrow != std::string::npos) return equation.find(label, arrow) != std::string::npos;
  return label == '.' || std::count(terms.begin(), terms.end(), label) == 1;
}

}  // namespace

bool is_elementwise(const std::string& op_type) {
  return is_one_of(op_type, element_by_element) || is_one_of(op_type, broadcasting);
}

std::optional<int> recurrent_batch_axis(const Settings& settings, size_t index) {
  if (!is_one_of(settings.node.op_type, "GRU LSTM RNN") || (index > 0 && index < 4) || index > 6) return std::nullopt;
  return index == 4 || settings.flag("layout") ? 0 : 1;
}

bool keeps_samples_apart(const Call& call, size_t index, int axis) {
  const std::string& op = call.node.op_type;
  const int rank = call[index].dim();
  const auto own_axis = [&](int64_t fallback) { return axis_of(call.integer("axis", fallback), call[0].dim()); };
  if (is_one_of(op, broadcasting)) return call.opset > 6 || !call.has("axis");
  if (is_one_of(op, element_by_element) || is_one_of(op, told_by_size) || op.starts_with("Reduce")) return true;
  if (is_one_of(op, batch_first))
    return axis == 0 && (index == 0 || is_one_of(op, "Attention GridSample RotaryEmbedding"));
  if (is_one_of(op, "GRU LSTM RNN")) return recurrent_batch_axis(call, index) == axis;
  if (op == "Einsum") return reaches_einsum_result(call, index, axis);
  if (op == "Gather") return index == 1 || axis != own_axis(0);
  if (is_one_of(op, "GatherElements ScatterElements")) return axis != own_axis(0);
  if (index > 0) return false;
  if (is_one_of(op, "Softmax LogSoftmax Hardmax")) return call.opset < 13 ? axis < own_axis(1) : axis != own_axis(-1);
  if (is_one_of(op, "LayerNormalization RMSNormalization")) return axis < own_axis(-1);
  if (is_one_of(op, "LpNormalization TopK")) return axis != own_axis(-1);
  if (is_one_of(op, "CumSum CumProd")) return axis != axis_of(call.ints(1).at(0), rank);
  if (op == "BatchNormalization")
    return axis == 0 && !call.flag("training_mode") && !call.wants_output(1) &&
           (call.opset > 6 || call.flag("is_test"));
  if (op == "MaxPool") return axis == 0 && !call.wants_output(1);  // The indices count through the whole batch.
  if (op == "Resize") return call.text("coordinate_transformation_mode", "") != "tf_crop_and_resize";
  if (op == "Trilu") return axis < rank - 2;
  if (op == "Slice") return !slices_backwards(call, axis);
  return op == "Pad" && !may_shift(call, axis);
}

std::optional<int> matching_axis(const Call& call, size_t index, int axis, size_t other) {
  const std::string& op = call.node.op_type;
  const int from_end = call[index].dim() - axis, rank = call[other].dim();
  std::optional<int> found = recurrent_batch_axis(call, other);
  if (is_one_of(op, broadcasting) || (op == "MatMul" && from_end > 2)) found = rank - from_end;
  if (is_one_of(op, "Concat GatherElements GridSample ScatterElements")) found = axis;
  if (op == "Attention" && (other < 3 || rank == 4)) found = 0;
  return found && *found >= 0 && *found < rank ? found : std::nullopt;
}

}  // namespace gradcast::detail::importing
