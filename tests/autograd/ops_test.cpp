#include <cmath>

#include "testing.h"

// What the op table cannot say: errors, and results at the edges.
using namespace testing;

TEST_CASE("integer division follows PyTorch and never raises a signal") {
  const Tensor a = tensor({-7}), b = tensor({2});
  CHECK_SAME(a / b, tensor({-3.5}));
  CHECK_SAME(cat({trunc_divide(a, b), floor_divide(a, b), a % b, fmod(a, b)}), tensor({-3, -4, 1, -1}));
  CHECK_ERROR("by zero", a % 0);
  CHECK_ERROR("by zero", floor_divide(a, 0));
  CHECK_ERROR("overflows", trunc_divide(scalar(INT64_MIN), -1));
}

TEST_CASE("a spectral loss on silence has finite gradients") {
  const Tensor silence = zeros({2, 64}).requires_grad_();
  log(magnitude(stft(silence, 16, {.window = hann_window(16)})) + 1e-5).mean().backward();
  CHECK_SAME(silence.grad(), zeros({2, 64}));
}

TEST_CASE("istft undoes stft") {
  const Tensor x = randn({3, 200}, {Generator(1)});
  const StftOptions options{.hop_length = 10, .window = hann_window(30)};
  CHECK_CLOSE(istft(stft(x, 40, options), 40, options, 200), x);
  CHECK_ERROR("uncovered", istft(stft(x, 40), 40, {.hop_length = 50}));
}

TEST_CASE("infinities and NaN take their places") {
  CHECK_SAME(argsort(tensor({NAN, 1.0F, INFINITY, -INFINITY})), tensor({3, 1, 2, 0}));
  CHECK_SAME(logsumexp(tensor({-INFINITY, -INFINITY})), scalar(-INFINITY));
  CHECK_SAME(minimum(tensor({NAN, 1.0F}), tensor({1.0F, NAN})), tensor({NAN, NAN}));
  CHECK_SAME(floor_divide(tensor({1.0, -1.0, 1.0}), tensor({0.0, 0.0, 0.1})), tensor({INFINITY, -INFINITY, 9.0F}));
}

TEST_CASE("multinomial never draws a weight of zero") {
  const Tensor weights = tensor({0.0, 1.0, 0.0, 2.0, 0.0}).expand({500, 5});
  for (const bool replacement : {false, true}) CHECK(all(multinomial(weights, 2, replacement) % 2 == 1).item<bool>());
  CHECK_ERROR("fewer than 3 weights", multinomial(weights, 3));
  CHECK_ERROR("negative", multinomial(-weights, 1));
}

TEST_CASE("linspace hits whole numbers in an integer type") {
  CHECK_SAME(linspace(0, 49, 50, int64), arange(50));
  CHECK_SAME(linspace(98, -49, 50, int64), arange(98, -50, -3));
}

TEST_CASE("randint stays in a range whose ends are not doubles") {
  constexpr int64_t low = (int64_t{1} << 62) + 500;
  const Tensor drawn = randint(low, low + 100, {50}, {Generator(1)});
  CHECK(all((drawn >= low) & (drawn < low + 100)).item<bool>());
}

TEST_CASE("log_sigmoid takes unsigned integers at their values") {
  CHECK_SAME(log_sigmoid(tensor({0, 3, 200}).to(uint8)), log_sigmoid(tensor({0.0, 3.0, 200.0})));
}

TEST_CASE("ops name what is wrong with their arguments") {
  const Tensor x = ones({2, 3});
  CHECK_ERROR("cat: cannot join [2, 3] and [3, 2] along axis 0", cat({x, x.t()}));
  CHECK_ERROR("pad: this mode can add at most 2", pad(x, {3, 0}, {PadMode::Reflect}));
  CHECK_ERROR("do not add up", split_with_sizes(x, {1, 1}, 1));
  CHECK_ERROR("clamp: the number 300 does not fit in uint8", clamp(x.to(uint8), 0, 300));
  CHECK_ERROR("maximum: the number -1 does not fit in uint8", maximum(-1, x.to(uint8)));
  CHECK_ERROR("does not have 4 entries", topk(x, 4));
  CHECK_ERROR("index 3 is out of range", one_hot(tensor({3}), 3));
  CHECK_ERROR("the label j has the sizes 3 and 2", einsum("ij,jk", {x, x}));
  CHECK_ERROR("does not label the axes", einsum("i", {x}));
  CHECK_ERROR("in no operand", einsum("ij->k", {x}));
  CHECK_ERROR("does not end in [2]", layer_norm(x, {2}));
  CHECK_ERROR("either a size or a scale factor", interpolate(x.unsqueeze(0), {}));
  CHECK_ERROR("the input has 3 features", recurrent(Cell::Tanh, x.unsqueeze(0), {}, {ones({4, 2}), ones({4, 4})}));
  CHECK_ERROR("operator&: found float32", x & x);
}
