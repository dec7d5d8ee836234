// Times a compiled training step on this rank's part of a workload's batch. Usage: distributed_step NET THREADS SECONDS
#include <gradcast/compile.h>
#include <gradcast/cpu.h>
#include <gradcast/data/loader.h>
#include <gradcast/distributed.h>
#include <gradcast/ops/creation.h>
#include <gradcast/optim.h>

#include <algorithm>
#include <chrono>
#include <cstdio>

#include "workloads.h"

namespace gc = gradcast;
using Clock = std::chrono::steady_clock;

int main(int argc, char** argv) try {
  if (argc != 4) throw gc::Error("usage: distributed_step NET THREADS SECONDS");
  const gc::Distributed world;
  gc::set_num_threads(std::stoi(argv[2]));
  const bench::Workload& workload = bench::find_workload(argv[1]);
  const gc::nn::AnyModule model = workload.model();
  const gc::optim::Adam adam(model->parameters(), {.lr = 1e-3});
  auto step = gc::compile([&](const gc::Tensor& x, const gc::Tensor& y) {
    adam.zero_grad();
    bench::loss_of(model(x), y).backward();
    adam.step();
  });
  const auto [inputs, targets] = workload.batch();
  const gc::data::Loader loader(gc::data::Batch{inputs, targets}, {.batch_size = inputs.size(0).value()});
  const auto [x, y] = *loader.begin();

  const auto median_seconds = [&, x = x, y = y](int steps) {
    std::vector<double> times;
    for (int i = 0; i < steps; ++i) {
      const Clock::time_point start = Clock::now();
      step(x, y);
      times.push_back(std::chrono::duration<double>(Clock::now() - start).count());
    }
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
  };
  // All ranks must take the same number of steps.
  const int steps = world.broadcast(gc::scalar(10 + std::stod(argv[3]) / median_seconds(10))).item<int>();
  const double seconds = median_seconds(steps);
  const std::string profile = step.profile(x, y);
  size_t bytes = 0;
  for (const gc::Tensor& parameter : model->parameters()) bytes += parameter.numel().value() * sizeof(float);
  if (world.rank() == 0) std::printf("%.2f %zu\n%s", seconds * 1e6, bytes, profile.c_str());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
