#include "problem.h"

#include <algorithm>

namespace testing {

Problem::Problem(DType dtype) {
  const RandomOptions random{.generator = Generator(7), .dtype = dtype};
  x = randn({12, 3}, random);
  y = randn({12, 2}, random);
  w = Parameter(randn({3, 2}, random), "w");
  b = Parameter(zeros({2}, dtype), "b");
  gain = Parameter(scalar(0.7, dtype), "gain");
}

Tensor Problem::evaluate() const {
  for (const Tensor& parameter : parameters()) parameter.set_grad({});
  // The penalty keeps the minimum at a finite place.
  Tensor loss = mean(pow(gain * tanh(matmul(x, w) + b) - y, 2)) + 0.01 * (sum(w * w) + sum(b * b) + gain * gain);
  loss.backward();
  return loss;
}

void Problem::train(const optim::Optimizer& optimizer, int steps) const {
  for (int step = 0; step < steps; ++step) optimizer.step([&] { return evaluate(); });
}

std::vector<double> Problem::values() const {
  std::vector<double> all;
  for (const Tensor& parameter : parameters()) {
    for (double value : parameter.to_vector<double>()) all.push_back(value);
  }
  return all;
}

void Problem::copy_parameters(const Problem& other) const {
  w.assign(other.w);
  b.assign(other.b);
  gain.assign(other.gain);
}

void Problem::claim_reached_by(const std::string& name, const std::string& code, const Tensors& results,
                               double tolerance) const {
  const Problem start(w.dtype());
  Tensors expected = results;
  expected.insert(expected.end(), {w, b, gain});
  claim(TorchClaim{name,
                   R"(
from torch.optim import *
from torch.optim.lr_scheduler import *
p, results = [w, b, gain], []
def evaluate():
    w.grad = b.grad = gain.grad = None
    loss = ((gain * (x @ w + b).tanh() - y) ** 2).mean() + 0.01 * sum((q * q).sum() for q in p)
    loss.backward()
    return loss
)" + code + "\nresults, p",
                   {{"x", x}, {"y", y}, {"w", start.w}, {"b", start.b}, {"gain", start.gain}},
                   expected,
                   {},
                   tolerance});
}

bool same_state(const StateDict& a, const StateDict& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const auto& one, const auto& other) {
    return one.first == other.first && difference(one.second, other.second, 0).empty();
  });
}

}  // namespace testing
