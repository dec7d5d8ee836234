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
