// Times one training step of the nets of workloads.py, the way that script does, and prints the same JSON lines.
#include <gradcast/compile.h>
#include <gradcast/cpu.h>
#include <gradcast/ops/random.h>
#include <gradcast/optim.h>
#include <sys/resource.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <chrono>
#include <cstdio>

#include "workloads.h"

namespace gc = gradcast;
using Clock = std::chrono::steady_clock;

namespace {

class Training {
 public:
  Training(const bench::Workload& workload, bool eager)
      : model_(workload.model()), adam_(model_->parameters(), {.lr = 1e-3}), eager_(eager) {
    for (int i = 0; i < 8; ++i) batches_.push_back(workload.batch());
  }

  /// Runs the next step and returns its seconds.
  double step() {
    const auto& [x, y] = batches_[steps_++ % batches_.size()];
    const Clock::time_point start = Clock::now();
    eager_ ? step_(x, y) : compiled_(x, y);
    return std::chrono::duration<double>(Clock::now() - start).count();
  }

  std::string profile() { return compiled_.profile(batches_[0].first, batches_[0].second); }

 private:
  using Step = std::function<void(const gc::Tensor&, const gc::Tensor&)>;

  gc::nn::AnyModule model_;
  gc::optim::Adam adam_;
  bool eager_;
  Step step_ = [this](const gc::Tensor& x, const gc::Tensor& y) {
    adam_.zero_grad();
    bench::loss_of(model_(x), y).backward();
    adam_.step();
  };
  gc::Compiled<Step> compiled_{step_};
  std::vector<std::pair<gc::Tensor, gc::Tensor>> batches_;
  size_t steps_ = 0;
};

double median_step_seconds(Training& training, double seconds) {
  for (int i = 0; i < 10; ++i) training.step();
  std::vector<double> times;
  const auto deadline = Clock::now() + std::chrono::duration<double>(seconds);
  while (times.size() < 10 || Clock::now() < deadline) times.push_back(training.step());
  std::sort(times.begin(), times.end());
  return (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
}

long peak_kib_after(Training& training, int steps) {
  for (int i = 0; i < steps; ++i) training.step();
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

}  // namespace

int main(int argc, char** argv) try {
  std::vector<std::string> names;
  for (const bench::Workload& workload : bench::workloads()) names.push_back(workload.name);
  int threads = 2;
  double seconds = 1;
  int memory_steps = 0;
  bool eager = false, profile = false;
  CLI::App app("Times one training step: forward, loss, backward and Adam.");
  app.add_option("names", names, "The workloads; by default all")->check(CLI::IsMember(names));
  app.add_option("--threads", threads)->capture_default_str();
  app.add_option("--seconds", seconds, "How long to time each workload")->capture_default_str();
  app.add_flag("--eager", eager, "Run op by op instead of compiled");
  app.add_flag("--profile", profile, "Also print the first call's time and each kernel's, to standard error");
  app.add_option("--memory", memory_steps,
                 "Instead of timing, print peak memory after a hundredth and after all of this many steps");
  CLI11_PARSE(app, argc, argv);

  gc::set_num_threads(threads);
  for (const std::string& name : names) {
    gc::manual_seed(0);
    Training training(*std::find_if(bench::workloads().begin(), bench::workloads().end(),
                                    [&](const auto& workload) { return workload.name == name; }),
                      eager);
    if (profile) std::fprintf(stderr, "%s: the first call took %.1f ms\n", name.c_str(), training.step() * 1e3);
    std::printf(R"({"workload": "%s", "threads": %d, )", name.c_str(), threads);
    if (memory_steps > 0) {
      const long early = peak_kib_after(training, memory_steps / 100);
      std::printf("\"early_kib\": %ld, \"final_kib\": %ld}\n", early,
                  peak_kib_after(training, memory_steps - memory_steps / 100));
    } else {
      std::printf("\"step_us\": %.1f}\n", median_step_seconds(training, seconds) * 1e6);
    }
    std::fflush(stdout);
    if (profile && !eager) std::fputs(training.profile().c_str(), stderr);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
