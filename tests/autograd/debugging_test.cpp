#include <cmath>

#include "testing.h"

using namespace testing;

TEST_CASE("anomaly mode names the op that made the first NaN") {
  const Tensor x = tensor({-1.0}).requires_grad_(), zero = tensor({0.0}).requires_grad_();
  where(x > 0, sqrt(x), 0).backward();
  CHECK(std::isnan(x.grad().item<float>()));  // As in PyTorch.
  const DetectAnomaly anomaly;
  CHECK_ERROR("anomaly: sqrt made the first NaN", where(x > 0, sqrt(x), 0));
  CHECK_ERROR("div, in the gradient of sqrt, made", (sqrt(zero) * 0).backward());
  CHECK(isnan(scalar(NAN) + 1).item<bool>());
}

TEST_CASE("gradcheck accepts a right gradient and names a wrong one") {
  const auto with_slope = [](double factor) {
    return [factor](const Tensor& x) {
      return custom_gradient(x, exp(x),
                             [&](const Tensor&, const Tensor& y, const Tensor& grad) { return grad * y * factor; });
    };
  };
  const Tensor x = tensor({0.0, 1.0});
  CHECK_NOTHROW(gradcheck(with_slope(1), {x}));
  CHECK_NOTHROW(gradcheck(
      [&](const Tensor& input) { return grad(with_slope(1)(input).sum(), input, {.create_graph = true}); }, {x}));
  CHECK_ERROR("output element 0 by element 0 of input 0 is 2,", gradcheck(with_slope(2), {x}));
}

TEST_CASE("a custom gradient may have several tensors and use ones computed before") {
  const Tensor a = tensor({1.0, -2.0}).requires_grad_(), b = tensor({3.0, 4.0}).requires_grad_(), positive = a > 0;
  const Tensors outputs =
      custom_gradient({a, b}, {a + b, a * b}, [&](const Tensors&, const Tensors&, const Tensors& grads) {
        return Tensors{where(positive, grads[0] + grads[1], 0), {}};
      });
  outputs[1].sum().backward();
  CHECK_SAME(a.grad(), tensor({1.0, 0.0}));
  CHECK_SAME(b.grad(), zeros({2}));
  CHECK_ERROR("a gradient has shape []",
              custom_gradient(a, a, [](const Tensor&, const Tensor&, const Tensor& grad) { return grad.sum(); }));
}
