// Times the export of the nets of workloads.py, or of a long chain of layers, and prints one JSON line for each.
#include <gradcast/export.h>
#include <gradcast/nn.h>
#include <gradcast/ops.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <chrono>
#include <cstdio>

#include "workloads.h"

namespace gc = gradcast;
using Clock = std::chrono::steady_clock;

namespace {

struct Settings {
  std::filesystem::path folder;
  int repeats = 3;
  gc::ExportOptions options;
};

/// Prints the best time after one export that warms up.
void time_export(const std::string& name, const gc::nn::Sequential& net, const gc::Tensor& sample,
                 const Settings& settings) {
  std::vector<double> times;
  for (int i = 0; i <= settings.repeats; ++i) {
    const Clock::time_point start = Clock::now();
    gc::export_to_onnx(net, {sample}, settings.folder / (name + ".onnx"), settings.options);
    times.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
  }
  const double best = *std::min_element(times.begin() + 1, times.end());
  std::printf("{\"name\": \"%s\", \"export_ms\": %.4f}\n", name.c_str(), best);
}

/// Each layer is one node of the file.
gc::nn::Sequential chain(int nodes) {
  gc::nn::Sequential layers;
  for (int i = 0; i < nodes; ++i)
    layers.push_back(i % 2 == 0 ? gc::nn::AnyModule(gc::nn::Linear(8, 8)) : gc::nn::ReLU());
  return layers;
}

}  // namespace

int main(int argc, char** argv) try {
  std::vector<std::string> known, names;
  for (const bench::Workload& workload : bench::workloads()) known.push_back(workload.name);
  std::vector<int> chains;
  Settings settings;
  CLI::App app("Times export_to_onnx, from the module to the file.");
  app.add_option("folder", settings.folder, "Where to write NAME.onnx")->required();
  app.add_option("names", names, "The workloads")->check(CLI::IsMember(known));
  app.add_option("--chains", chains, "Time chains of these many nodes")->check(CLI::PositiveNumber);
  app.add_option("--repeats", settings.repeats)->check(CLI::PositiveNumber)->capture_default_str();
  app.add_option("--opset", settings.options.opset)->capture_default_str();
  app.add_flag("--optimize", settings.options.optimize);
  CLI11_PARSE(app, argc, argv);

  for (const bench::Workload& workload : bench::workloads()) {
    if (std::find(names.begin(), names.end(), workload.name) == names.end()) continue;
    gc::manual_seed(0);
    time_export(workload.name, gc::nn::Sequential(workload.model()), workload.batch().first, settings);
  }
  for (const int nodes : chains) time_export(std::to_string(nodes), chain(nodes), gc::randn({2, 8}), settings);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
