// Solves a damped oscillator from its equation alone, without data, and exports the solution:
//   u'' + 2 damping u' + frequency² u = 0,  u(0) = 1,  u'(0) = 0,  for t in [0, 1].
// Usage: physics_informed OUTPUT_FOLDER
#include <gradcast/gradcast.h>

#include <cmath>
#include <cstdio>

namespace gc = gradcast;
namespace nn = gradcast::nn;

constexpr double damping = 1, frequency = 8;

static double exact_solution(double t) {
  const double ringing = std::sqrt(frequency * frequency - damping * damping);
  return std::exp(-damping * t) * (std::cos(ringing * t) + damping / ringing * std::sin(ringing * t));
}

/// `count` evenly spaced times from 0 to 1, as a column.
static gc::Tensor times(int count) { return gc::arange(count, gc::float32).unsqueeze(1) / (count - 1); }

/// Each row of `u` depends on its own time only, so the gradient of the sum holds each row's derivative.
static gc::Tensor derivative(const gc::Tensor& u, const gc::Tensor& t) {
  return gc::grad(u.sum(), t, {.create_graph = true});
}

int main(int argc, char** argv) try {
  if (argc != 2) throw gc::Error("usage: physics_informed OUTPUT_FOLDER");
  gc::manual_seed(1);
  const nn::Sequential net([](const gc::Tensor& t) { return 4 * t - 2; }, nn::Linear(1, 32), nn::Tanh(),
                           nn::Linear(32, 32), nn::Tanh(), nn::Linear(32, 1));

  const auto physics_loss = [&] {
    net.zero_grad();
    const gc::Tensor t = times(64).requires_grad_();
    const gc::Tensor u = net(t), speed = derivative(u, t), acceleration = derivative(speed, t);
    const gc::Tensor residual = (acceleration + 2 * damping * speed) / (frequency * frequency) + u;
    gc::Tensor loss =
        gc::mean(gc::pow(residual, 2)) + 0.1 * gc::sum(gc::pow(u[0] - 1, 2) + gc::pow(speed[0] / frequency, 2));
    loss.backward();
    return loss;
  };
  // Adam finds the valley, and L-BFGS its floor.
  const gc::optim::Adam adam(net.parameters(), {.lr = 1e-2});
  for (int step = 0; step < 500; ++step) adam.step(physics_loss);
  gc::optim::LBFGS(net.parameters(),
                   {.max_iter = 500, .history_size = 30, .line_search_fn = gc::optim::LineSearch::StrongWolfe})
      .step(physics_loss);

  const gc::Tensor t = times(101);
  std::vector<double> exact = t.to_vector<double>();
  for (double& value : exact) value = exact_solution(value);
  const auto error = gc::max(gc::abs(net(t) - gc::tensor(exact, t.shape()))).item<double>();
  std::printf("largest distance from the exact solution %.5f\n", error);
  const std::filesystem::path path = std::filesystem::path(argv[1]) / "physics_informed.onnx";
  gc::export_to_onnx(net, {t}, path, {.input_names = {"t"}, .output_names = {"u"}});
  std::printf("wrote %s\n", path.c_str());
  if (!(error < 0.02)) throw gc::Error("the net did not learn");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
