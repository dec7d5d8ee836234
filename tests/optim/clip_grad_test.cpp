#include <cmath>

#include "problem.h"

using namespace testing;
using namespace gradcast::optim;

JUDGED_CASE("clipped gradients train as in PyTorch") {
  const auto follows = [](const std::string& python, const std::function<Tensor(const Tensors&)>& clip) {
    const Problem problem;
    const SGD sgd(problem.parameters(), {.lr = 0.3});
    Tensors results;
    for (int step = 0; step < 50; ++step) {
      problem.evaluate();
      if (const Tensor norm = clip(problem.parameters()); norm.defined()) results.push_back(norm);
      sgd.step();
    }
    problem.claim_reached_by(python, R"(
optimizer = SGD(p, 0.3)
for _ in range(50):
    evaluate()
    norm = nn.utils.)" + python + R"(
    results += [] if norm is None else [norm]
    optimizer.step())",
                             results);
  };
  follows("clip_grad_norm_(p, 0.1)", [](const Tensors& p) { return clip_grad_norm_(p, 0.1); });
  follows("clip_grad_norm_(p, 0.2, 1)", [](const Tensors& p) { return clip_grad_norm_(p, 0.2, 1); });
  follows("clip_grad_norm_(p, 0.1, torch.inf)", [](const Tensors& p) { return clip_grad_norm_(p, 0.1, INFINITY); });
  follows("clip_grad_value_(p, 0.05)", [](const Tensors& p) {
    clip_grad_value_(p, 0.05);
    return Tensor();
  });
}

TEST_CASE("clipping skips parameters without a gradient, and an infinite limit only measures") {
  const Parameter used(zeros({2})), unused(zeros({2}));
  CHECK_SAME(clip_grad_norm_({used, unused}, 1), scalar(0.0));
  used.set_grad(tensor({3.0, -4.0}));
  CHECK_SAME(clip_grad_norm_({used, unused}, INFINITY), scalar(5.0));
  CHECK_SAME(used.grad(), tensor({3.0, -4.0}));
  clip_grad_value_({used, unused}, 3.5);
  CHECK_SAME(used.grad(), tensor({3.0, -3.5}));
  CHECK_FALSE(unused.grad().defined());
}

TEST_CASE("gradients of different types are clipped together, and keep their types") {
  const Parameter narrow(zeros({1})), wide(zeros({1}, float64));
  narrow.set_grad(tensor({3.0}));
  wide.set_grad(tensor({4.0}));
  CHECK_CLOSE(clip_grad_norm_({narrow, wide}, 1), scalar(5, float64));
  CHECK_CLOSE(narrow.grad(), tensor({0.6}));
}

TEST_CASE("clipping does not hide a gradient of NaN") {
  const Parameter w(zeros({1}));
  w.set_grad(full({1}, NAN));
  clip_grad_value_({w}, 1);
  CHECK(std::isnan(clip_grad_norm_({w}, 1).item<float>()));
}

TEST_CASE("bad limits for clipping are named") {
  CHECK_ERROR("found max_norm = -1, expected at least 0", clip_grad_norm_({}, -1));
  CHECK_ERROR("found norm_type = 0", clip_grad_norm_({}, 1, 0));
  CHECK_ERROR("found clip_value = nan", clip_grad_value_({}, NAN));
}
