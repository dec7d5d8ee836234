#include <algorithm>
#include <deque>

#include "autograd/trace.h"
#include "autograd/value.h"
#include "testing.h"

using namespace testing;

TEST_CASE("gradients add up over uses and over calls") {
  const Tensor w = tensor({1.0, 2.0}).requires_grad_();
  CHECK_FALSE(w.grad().defined());
  sum(w * w + w).backward();
  const Tensor first = w.grad();
  (w * 2).backward(tensor({1.0, 10.0}));
  CHECK_SAME(first, tensor({3.0, 5.0}));
  CHECK_SAME(w.grad(), tensor({5.0, 25.0}));
}

TEST_CASE("grad leaves collected gradients alone, and nests") {
  const Tensor x = scalar(2.0).requires_grad_(), unused = scalar(1.0).requires_grad_();
  const Tensor square = x * x, slope = grad(square * square, x, {.create_graph = true});
  CHECK_SAME(slope, scalar(32.0));
  CHECK_SAME(grad(grad(slope, x, {.create_graph = true}), x, {.retain_graph = true}), scalar(48.0));
  CHECK_SAME(grad(square * 3, square), scalar(3.0));
  CHECK_FALSE(x.grad().defined());
  CHECK_ERROR("no output depends on input 0", grad(x * 2, unused));
}

TEST_CASE("no-grad and detach stop gradients") {
  const Tensor w = ones({2}).requires_grad_();
  CHECK_FALSE(w.detach().requires_grad());
  {
    const NoGrad no_grad;
    CHECK_ERROR("does not require a gradient", sum(w).backward());
  }
  CHECK(sum(w).requires_grad());
  CHECK_ERROR("expected one element", (w * 2).backward());
}

TEST_CASE("backward frees the history unless asked to keep it") {
  const Tensor w = ones({2}).requires_grad_(), loss = sum(w * w);
  loss.backward({.retain_graph = true});
  loss.backward();
  CHECK_ERROR("freed by an earlier backward", (loss + sum(w)).backward());
  CHECK_SAME(w.grad(), full({2}, 4.0));
}

TEST_CASE("backward through an overwritten slot is an error that names it") {
  const Parameter w(ones({2}), "gain");
  const Buffer offset(ones({2}), "offset");
  const Tensor scaled = sum(w * offset), shifted = sum(w + offset), later = sum(w);
  offset.assign(zeros({2}));
  CHECK_ERROR("buffer 'offset'", scaled.backward());
  shifted.backward();  // The gradient of a sum does not need the old value.
  w.assign(zeros({2}));
  CHECK_ERROR("parameter 'gain'", later.backward());
}

TEST_CASE("a chain of a million ops runs backward and is freed" * doctest::test_suite("large")) {
  const Tensor w = scalar(1.0).requires_grad_();
  const auto chain = [&] {
    Tensor y = w;
    for (int i = 0; i < 1'000'000; ++i) y = -y;
    return y;
  };
  chain().backward();
  CHECK_SAME(w.grad(), scalar(1.0));
  CHECK_SAME(chain(), scalar(1.0));  // This one dies whole.
}

TEST_CASE("running sums and detached state keep no history") {
  const Tensor w = scalar(0.5).requires_grad_();
  Tensor before = scalar(0.0), after = before, state = before;
  std::vector<std::weak_ptr<detail::Storage>> losses;
  for (int step = 0; step < 1000; ++step) {
    state = tanh(state.detach() + w);
    const Tensor loss = state * state;
    losses.push_back(detail::value_of(loss).storage);
    before += loss * 2;
    loss.backward();
    after += loss;
  }
  CHECK(std::count_if(losses.begin(), losses.end(), [](const auto& loss) { return !loss.expired(); }) < 100);
  CHECK_CLOSE(before, after * 2);
}

TEST_CASE("a trace sees its own assignments and changes nothing") {
  const Parameter w(ones({2}));
  {
    const detail::Trace trace;
    sum(w * 3).backward();
    w.assign(w - w.grad());
    w.set_grad({});
    CHECK_FALSE(w.grad().defined());
    sum(w * w).backward();
    CHECK(w.grad().defined());
    CHECK(trace.writes().size() == 2);
    CHECK_ERROR("a traced function cannot read", sum(w).item<float>());
  }
  CHECK_SAME(w, ones({2}));
  CHECK_FALSE(w.grad().defined());
}

TEST_CASE("averages, windows of losses and sums with live terms do not grow either") {
  const Tensor w = scalar(0.5).requires_grad_();
  Tensor average = scalar(0.0), penalised = average;
  std::deque<Tensor> latest;
  std::vector<std::weak_ptr<detail::Storage>> losses;
  for (int step = 0; step < 500; ++step) {
    const Tensor loss = latest.emplace_back(w * w);
    if (latest.size() > 10) latest.pop_front();
    losses.push_back(detail::value_of(loss).storage);
    average = average * 0.9 + sqrt(loss / 4).reshape({}) * 0.1;
    loss.backward();
    penalised = penalised + loss + abs(w);
  }
  CHECK(std::count_if(losses.begin(), losses.end(), [](const auto& loss) { return !loss.expired(); }) < 15);
  CHECK_ERROR("freed by an earlier backward", penalised.backward());
  CHECK_ERROR("freed by an earlier backward", grad(average, w));
}

TEST_CASE("a gradient by a freed value does not depend on the length of the way, or on other backward passes") {
  const Tensor w = scalar(3.0).requires_grad_(), h = w * w;
  h.backward();
  const Tensor newer = scalar(1.0).requires_grad_();
  Tensor y = h * newer;
  for (int k = 1; k <= 200; ++k) {
    y = y + 1;
    if (k % 3 == 0) (w * 2).backward();
    CHECK_SAME(grad(y, h, {.retain_graph = true}), scalar(1.0));
    CHECK_SAME(grad(y, newer, {.retain_graph = true}), scalar(9.0));
  }
  CHECK_ERROR("freed by an earlier backward", grad(Tensors{y}, Tensors{h, w}));
}

TEST_CASE("a running sum has gradients by what is newer than its freed terms") {
  const Tensor w = scalar(3.0).requires_grad_();
  Tensor total = scalar(0.0);
  for (int step = 0; step < 5; ++step) {
    const Tensor loss = w * w;
    loss.backward();
    total += loss;
  }
  const Tensor scale = scalar(1.0).requires_grad_();
  (w * 2).backward();
  CHECK_SAME(grad(total * scale, scale), scalar(45.0));
}

TEST_CASE("the second derivative of a piecewise linear net is zero") {
  const Tensor x = tensor({-1.0, 2.0, 3.0, 0.5}, {1, 1, 4}).requires_grad_(), bias = scalar(0.25).requires_grad_();
  const std::vector<std::function<Tensor(const Tensor&)>> pieces{
      [](const Tensor& t) { return relu(t); }, [](const Tensor& t) { return leaky_relu(t); },
      [](const Tensor& t) { return clamp(t, 0, 1); }, [](const Tensor& t) { return max_pool1d(t, 2); },
      [](const Tensor& t) { return amax(t, 2); }};
  for (const auto& piece : pieces) {
    const Tensor slope = grad(piece(x * 2 + bias).sum(), x, {.create_graph = true});
    const Tensors curvature = grad(Tensors{slope.sum()}, Tensors{x, bias});
    CHECK_SAME(curvature[0], zeros({1, 1, 4}));
    CHECK_SAME(curvature[1], scalar(0.0));
  }
}
