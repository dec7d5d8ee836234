// Trains one of the benchmark's nets from one seed, op by op and compiled, for judges/test_workloads.py to compare.
// Usage: train_both_ways NAME FOLDER
#include <gradcast/gradcast.h>

#include <cstdio>

#include "workloads.h"

namespace gc = gradcast;

static gc::StateDict train(const bench::Workload& workload, bool eager) {
  gc::manual_seed(0);
  const gc::nn::AnyModule model = workload.model();
  std::vector<std::pair<gc::Tensor, gc::Tensor>> batches(8);
  for (auto& batch : batches) batch = workload.batch();

  const gc::optim::Adam adam(model->parameters(), {.lr = 1e-3});
  const auto step = [&](const gc::Tensor& x, const gc::Tensor& y) {
    adam.zero_grad();
    const gc::Tensor loss = bench::loss_of(model(x), y);
    loss.backward();
    adam.step();
    return loss;
  };
  auto compiled = gc::compile(step);
  std::vector<float> losses(50);
  for (size_t i = 0; i < losses.size(); ++i) {
    const auto& [x, y] = batches[i % batches.size()];
    losses[i] = (eager ? step(x, y) : compiled(x, y)).item<float>();
  }
  return {{"losses", gc::tensor(losses)},
          {"output", model(batches[0].first).detach()},
          {"generator", gc::default_generator().state()}};
}

int main(int argc, char** argv) try {
  if (argc != 3) throw gc::Error("usage: train_both_ways NAME FOLDER");
  const bench::Workload& workload = bench::find_workload(argv[1]);
  const std::filesystem::path folder = argv[2];
  gc::data::write_safetensors(folder / "eager.safetensors", {train(workload, true)});
  gc::data::write_safetensors(folder / "compiled.safetensors", {train(workload, false)});
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
