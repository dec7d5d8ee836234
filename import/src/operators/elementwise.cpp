#include <cmath>

#include "arguments.h"
#include "autograd/run_op.h"

// Functions of one tensor, element by element.
namespace gradcast::detail::importing {
namespace {

template <Tensor (*function)(const Tensor&)>
Tensors unary(const Call& call) {
  return {function(call[0]).to(call[0].dtype())};
}

// Without PyTorch's threshold, above which the result is the input.
Tensor exact_softplus(const Tensor& x) { return run_op(OpKind::Softplus, {x}); }
Tensor mish_of(const Tensor& x) { return x * tanh(exact_softplus(x)); }
Tensor softsign_of(const Tensor& x) { return x / (abs(x) + 1); }

Tensors translate_selu(const Call& call) {
  return {elu(call[0], call.real("alpha", 1.67326319217681884765625)) * call.real("gamma", 1.05070102214813232421875)};
}

Tensors translate_celu(const Call& call) {
  const Tensor& x = call[0];
  const double alpha = call.real("alpha", 1);
  return {alpha == 1 ? elu(x) : relu(x) + (exp(clamp(x, {}, 0) / alpha) - 1) * alpha};
}

Tensors translate_gelu(const Call& call) {
  const std::string form = call.text("approximate", "none");
  if (form != "none" && form != "tanh") fail("found the approximation '", form, "', expected 'none' or 'tanh'");
  return {gelu(call[0], form == "tanh" ? Approximate::Tanh : Approximate::None)};
}

Tensors translate_swish(const Call& call) {
  const double alpha = call.real("alpha", 1);
  return {alpha == 1 ? silu(call[0]) : call[0] * sigmoid(call[0] * alpha)};
}

Tensors translate_hard_sigmoid(const Call& call) {
  return {clamp(call[0] * call.real("alpha", 0.2) + call.real("beta", 0.5), 0, 1)};
}

Tensors translate_shrink(const Call& call) {
  const Tensor x = is_floating_point(call[0].dtype()) ? call[0] : call[0].to(float64);
  const double limit = call.real("lambd", 0.5), bias = call.real("bias", 0);
  return {where(x < -limit, x + bias, where(x > limit, x - bias, 0)).to(call[0].dtype())};
}

Tensors translate_prelu(const Call& call) {
  require_one_type(call);
  const Tensor &x = call[0], &slope = call[1];
  // Before opset 7, a list of slopes has one for each channel.
  const bool per_channel = call.opset < 7 && slope.dim() == 1 && x.dim() > 2;
  return {run_op(OpKind::PRelu, {x, per_channel ? along_axis(slope, 1, x.dim()) : slope})};
}

std::optional<Operand> clip_bound(const Call& call, std::string_view attribute, size_t index) {
  if (call.has_input(index)) return scalar_input(call, index).to(call[0].dtype());
  return call.has(attribute) ? std::optional<Operand>(scalar(call.real(attribute), call[0].dtype())) : std::nullopt;
}

Tensors translate_clip(const Call& call) {
  const auto bound_is = [&](std::string_view attribute, size_t index, double number) {
    return call.has_input(index) ? constant_number(call, index) == number : call.real(attribute, NAN) == number;
  };
  // This is how exporters write ReLU6, which has no gradient at 0.
  if (bound_is("min", 1, 0) && bound_is("max", 2, 6)) return {relu6(call[0])};
  const std::optional<Operand> low = clip_bound(call, "min", 1), high = clip_bound(call, "max", 2);
  return {low || high ? clamp(call[0], low, high) : call[0]};
}

Tensors translate_is_inf(const Call& call) {
  const bool negative = call.flag("detect_negative", true), positive = call.flag("detect_positive", true);
  if (negative != positive) return {call[0] == (negative ? -INFINITY : INFINITY)};
  return {positive ? isinf(call[0]) : zeros(call[0].shape(), boolean)};
}

std::string unsupported_cast(const Settings& settings) {
  settings.dtype("to");
  return "";
}

constexpr Operator elementwise_table[] = {
    {"Abs", unary<abs>},
    {"Acos", unary<acos>},
    {"Acosh", unary<acosh>},
    {"Asin", unary<asin>},
    {"Asinh", unary<asinh>},
    {"Atan", unary<atan>},
    {"Atanh", unary<atanh>},
    {"Cast", [](const Call& call) -> Tensors { return {call[0].to(call.dtype("to"))}; }, 0, 0, unsupported_cast},
    {"CastLike", [](const Call& call) -> Tensors { return {call[0].to(call[1].dtype())}; }, 0, inputs(1)},
    {"Ceil", unary<ceil>},
    {"Celu", translate_celu},
    {"Clip", translate_clip, 0, inputs(1, 2)},
    {"Cos", unary<cos>},
    {"Cosh", unary<cosh>},
    {"Elu", [](const Call& call) -> Tensors { return {elu(call[0], call.real("alpha", 1))}; }},
    {"Erf", unary<erf>},
    {"Exp", unary<exp>},
    {"Floor", unary<floor>},
    {"Gelu", translate_gelu},
    {"HardSigmoid", translate_hard_sigmoid},
    {"HardSwish", unary<hardswish>},
    {"Identity", [](const Call& call) -> Tensors { return {call[0]}; }},
    {"IsInf", translate_is_inf, 0, all_inputs},
    {"IsNaN", [](const Call& call) -> Tensors { return {isnan(call[0])}; }, 0, all_inputs},
    {"LeakyRelu", [](const Call& call) -> Tensors { return {leaky_relu(call[0], call.real("alpha", 0.01))}; }},
    {"Log", unary<log>},
    {"Mish", unary<mish_of>},
    {"Neg", unary<neg>},
    {"Not", unary<logical_not>, 0, all_inputs},
    {"PRelu", translate_prelu},
    {"Reciprocal", unary<reciprocal>},
    {"Relu", unary<relu>},
    {"Round", unary<round>},
    {"Selu", translate_selu},
    {"Shrink", translate_shrink},
    {"Sigmoid", unary<sigmoid>},
    {"Sign", unary<sign>},
    {"Sin", unary<sin>},
    {"Sinh", unary<sinh>},
    {"Softplus", unary<exact_softplus>},
    {"Softsign", unary<softsign_of>},
    {"Sqrt", unary<sqrt>},
    {"Swish", translate_swish},
    {"Tan", unary<tan>},
    {"Tanh", unary<tanh>},
    {"ThresholdedRelu",
     [](const Call& call) -> Tensors { return {where(call[0] > call.real("alpha", 1), call[0], 0)}; }},
};

}  // namespace

Operators elementwise_operators() { return elementwise_table; }

}  // namespace gradcast::detail::importing
