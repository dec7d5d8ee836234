#include <gradcast/autograd.h>

#include "op_table.h"

using namespace testing;
using X = const Tensor&;

static const OpCases unary([] {
  op_case(
      "neg", {{B, 19}}, [](X x) { return -x; }, "-x")
      .also_in_integers();
  op_case(
      "exp", {{B, 19}}, [](X x) { return exp(x); }, "x.exp()")
      .also_in({int32});
  op_case(
      "log", {positive({B, 19})}, [](X x) { return log(x); }, "x.log()");
  op_case(
      "sqrt", {positive({B, 19})}, [](X x) { return sqrt(x); }, "x.sqrt()")
      .also_in({int64});
  op_case(
      "relu", {{B, 19}}, [](X x) { return relu(x); }, "x.relu()")
      .also_in_integers();
  op_case(
      "relu, at zero", {whole(-1, 1, {B, 5})}, [](X x) { return relu(x); }, "x.relu()")
      .at_a_kink();
  op_case(
      "sigmoid", {between(-30, 30, {B, 19})}, [](X x) { return sigmoid(x); }, "x.sigmoid()");
  op_case(
      "tanh", {between(-9, 9, {B, 19})}, [](X x) { return tanh(x); }, "x.tanh()");
  op_case(
      "tanh, 0-d", {no_axes}, [](X x) { return tanh(x); }, "x.tanh()");
  op_case(
      "tanh, empty", {{B, 0}}, [](X x) { return tanh(x); }, "x.tanh()");
});

static const OpCases binary([] {
  op_case(
      "add, broadcast", {{B, 1, 5}, {4, 1}}, [](X x, X y) { return x + y; }, "x + y")
      .also_in_every_type();
  op_case(
      "add, over several tiles", {{B, 37, 41}, {41}}, [](X x, X y) { return x + y; }, "x + y");
  op_case(
      "sub", {{B, 5}, {B, 5}}, [](X x, X y) { return x - y; }, "x - y")
      .also_in_integers();
  op_case(
      "mul, 0-d", {{B, 5}, no_axes}, [](X x, X y) { return x * y; }, "x * y")
      .also_in_every_type();
  op_case(
      "mul, by itself", {{B, 5}}, [](X x) { return x * x; }, "x * x");
  op_case(
      "div", {{B, 5}, positive({B, 1})}, [](X x, X y) { return x / y; }, "x / y")
      .also_in_integers();
  op_case(
      "numbers on both sides", {positive({B, 5})}, [](X x) { return (2 - x) * 0.3 + 1.5 / x - x / 7; },
      "(2 - x) * 0.3 + 1.5 / x - x / 7")
      .also_in({int64, int32});
  op_case(
      "mixed types", {{B, 5}, typed(int64, {5}), typed(uint8, no_axes)}, [](X x, X y, X z) { return x * y + z; },
      "x * y + z")
      .also_in_integers();
  op_case(
      "a size as an operand", {{B, 5}}, [](X x) { return x / x.size(0) + (x.size(0) * 2 - 7) / 2; },
      "x / x.shape[0] + (x.shape[0] * 2 - 7) // 2");
  op_case(
      "pow", {positive({B, 5}), between(0, 3, {5})}, [](X x, X y) { return pow(x, y); }, "x ** y")
      .also_in_integers();
  op_case(
      "pow, numbers", {positive({B, 5})},
      [](X x) {
        return std::tuple{pow(x, 2), pow(x, 3), pow(x, 0.5), pow(x, -1.5), pow(2, x)};
      },
      "x**2, x**3, x**0.5, x**-1.5, 2**x");
  op_case(
      "pow, at zero", {whole(0, 1, {B, 5}), whole(0, 2, {B, 5})}, [](X x, X y) { return pow(x, 0) + pow(x, y); },
      "x**0 + x**y")
      .at_a_kink();
});

static const OpCases logic([] {
  op_case(
      "comparisons", {whole(-2, 2, {B, 19}), whole(-2, 2, {19})},
      [](X x, X y) { return std::tuple{x == y, x != y, (x < y), x <= y, (x > y), x >= y}; },
      "x == y, x != y, x < y, x <= y, x > y, x >= y")
      .also_in_every_type();
  op_case(
      "where", {mask({B, 1}), {B, 5}, {5}}, [](X x, X y, X z) { return where(x, y, z); }, "torch.where(x, y, z)")
      .also_in_every_type();
  op_case(
      "where, a number", {{B, 5}}, [](X x) { return where(x > 0.5, x, -1); }, "torch.where(x > 0.5, x, -1)");
});

static const OpCases maths([] {
  op_case(
      "abs and sign", {{B, 19}},
      [](X x) {
        return Tensors{abs(x), sign(x)};
      },
      "x.abs(), x.sign()")
      .also_in_integers();
  op_case(
      "rounding", {between(-5, 5, {B, 19})},
      [](X x) {
        return Tensors{floor(x), ceil(x), trunc(x), round(x)};
      },
      "x.floor(), x.ceil(), x.trunc(), x.round()");
  op_case(
      "rounding, halves", {whole(-9, 9, {B, 19})}, [](X x) { return round(x / 2); }, "(x / 2).round()")
      .at_a_kink();
  op_case(
      "powers and logarithms", {positive({B, 19})},
      [](X x) { return Tensors{rsqrt(x), square(x), reciprocal(x), log2(x), log10(x), log1p(x)}; },
      "x.rsqrt(), x.square(), x.reciprocal(), x.log2(), x.log10(), x.log1p()");
  op_case(
      "near zero", {between(0.1, 2, {B, 5})},
      [](X x) {
        return Tensors{log1p(x * 1e-6) * 1e6, expm1(x * 1e-6) * 1e6};
      },
      "(x * 1e-6).log1p() * 1e6, (x * 1e-6).expm1() * 1e6");
  op_case(
      "expm1 and erf", {{B, 19}},
      [](X x) {
        return Tensors{expm1(x), erf(x)};
      },
      "x.expm1(), x.erf()");
  op_case(
      "trigonometry", {between(-30, 30, {B, 19})},
      [](X x) {
        return Tensors{sin(x), cos(x), atan(x), asinh(x)};
      },
      "x.sin(), x.cos(), x.atan(), x.asinh()");
  op_case(
      "trigonometry, within one", {between(-0.9, 0.9, {B, 19})},
      [](X x) { return Tensors{tan(x), asin(x), acos(x), atanh(x), sinh(x), cosh(x)}; },
      "x.tan(), x.asin(), x.acos(), x.atanh(), x.sinh(), x.cosh()");
  op_case(
      "acosh", {between(1.2, 5, {B, 5})}, [](X x) { return Tensors{acosh(x)}; }, "x.acosh()");
  op_case(
      "atan2", {{B, 19}, {19}}, [](X x, X y) { return atan2(x, y); }, "x.atan2(y)");
  op_case(
      "atan2, on the axes", {whole(-1, 1, {B, 19}), whole(-1, 1, {19})}, [](X x, X y) { return atan2(x, y).detach(); },
      "x.atan2(y).detach()")
      .at_a_kink();
  op_case(
      "lerp", {{B, 5}, {5}, {B, 1}}, [](X x, X y, X z) { return lerp(x, y, z); }, "x.lerp(y, z)");
  op_case(
      "whole division", {between(-9, 9, {B, 19}), between(1, 4, {19})},
      [](X x, X y) {
        return Tensors{floor_divide(x, y), trunc_divide(x, y), x % y, fmod(x, y)};
      },
      "x.div(y, rounding_mode='floor'), x.div(y, rounding_mode='trunc'), x % y, x.fmod(y)")
      .also_in_integers();
  op_case(
      "whole division, negative divisors", {between(-9, 9, {B, 19}), between(-4, -1, {19})},
      [](X x, X y) {
        return Tensors{floor_divide(x, y), x % y, fmod(x, y)};
      },
      "x.div(y, rounding_mode='floor'), x % y, x.fmod(y)")
      .also_in({int64, int32});
  op_case(
      "minimum and maximum", {{B, 19}, {19}},
      [](X x, X y) {
        return Tensors{minimum(x, y), maximum(x, y), clamp(x, -1, 1), clamp(x, y), clamp(x, {}, y)};
      },
      "x.minimum(y), x.maximum(y), x.clamp(-1, 1), x.clamp(y), x.clamp(max=y)")
      .also_in({int64, int32});
  op_case(
      "minimum and maximum, ties", {whole(0, 2, {B, 19}), whole(0, 2, {19})},
      [](X x, X y) {
        return Tensors{minimum(x, y), maximum(x, y), clamp(x, 1, 2)};
      },
      "x.minimum(y), x.maximum(y), x.clamp(1, 2)")
      .at_a_kink()
      .also_in({uint8});
  op_case(
      "logic", {mask({B, 19}), mask({19})},
      [](X x, X y) {
        return Tensors{~x, x & y, x | y, x ^ y};
      },
      "~x, x & y, x | y, x ^ y");
  op_case(
      "special values", {whole(-1, 1, {B, 19}), whole(0, 1, {19})},
      [](X x, X y) {
        return Tensors{isnan(x / y), isinf(x / y), isfinite(x / y), logical_and(x, y), logical_not(x)};
      },
      "(x / y).isnan(), (x / y).isinf(), (x / y).isfinite(), x.logical_and(y), x.logical_not()");
  op_case(
      "masked_fill", {{B, 5}, mask({5})}, [](X x, X y) { return masked_fill(x, y, 7); }, "x.masked_fill(y, 7)")
      .also_in_integers();
});

static const OpCases activations([] {
  op_case(
      "gelu", {between(-6, 6, {B, 37})},
      [](X x) {
        return Tensors{gelu(x), gelu(x, Approximate::Tanh)};
      },
      "F.gelu(x), F.gelu(x, approximate='tanh')");
  op_case(
      "smooth activations", {between(-25, 25, {B, 19})},
      [](X x) {
        return Tensors{silu(x), log_sigmoid(x), softplus(x), softplus(x, 2, 5)};
      },
      "F.silu(x), F.logsigmoid(x), F.softplus(x), F.softplus(x, 2, 5)");
  op_case(
      "piecewise activations", {between(-8, 8, {B, 19})},
      [](X x) {
        return Tensors{relu6(x), hardsigmoid(x), hardswish(x), elu(x, 0.7), leaky_relu(x, 0.2)};
      },
      "F.relu6(x), F.hardsigmoid(x), F.hardswish(x), F.elu(x, 0.7), F.leaky_relu(x, 0.2)");
  op_case(
      "prelu", {{B, 3, 5}, {3}, {1}},
      [](X x, X y, X z) {
        return Tensors{prelu(x, y), prelu(x, z)};
      },
      "F.prelu(x, y), F.prelu(x, z)");
  op_case(
      "a custom gradient", {{B, 5}},
      [](X x) { return custom_gradient(x, round(x), [](X input, X, X grad) { return grad * cos(input); }); },
      "x.sin() + (x.round() - x.sin()).detach()")
      .at_a_kink();
});
