#include <gradcast/export.h>

#include <set>

#include "checks.h"
#include "export/lower.h"
#include "running.h"

// Each row is traced at a small and at a large size, and then run at many others.
using namespace testing;

namespace {

// Sums over the longest axes are rounded in another order by each party.
double sweep_tolerance(const OpCase& row) { return 10 * row.tolerance; }

bool has_axis(const OpCase& row, int axis) {
  const auto has_it = [&](const Input& input) {
    return std::count(input.sizes.begin(), input.sizes.end(), -1 - axis) > 0;
  };
  return std::any_of(row.inputs.begin(), row.inputs.end(), has_it);
}

bool is_dynamic(const OpCase& row) { return has_axis(row, 0) || has_axis(row, 1) || has_axis(row, 2); }

std::optional<OnnxRun> run_at(const OpCase& row, const DynamicSizes& sizes) {
  std::optional<OnnxRun> run = attempted_run(values_and_gradients(row), inputs_at(row, float32, sizes));
  if (run) run->allows_guards = row.guarded;
  return run;
}

/// The first of the candidates that the row takes.
DynamicSizes first_workable(const OpCase& row, std::initializer_list<DynamicSizes> candidates) {
  for (const DynamicSizes& sizes : candidates) {
    if (const std::optional<OnnxRun> run = run_at(row, sizes); run && !run->fails) return sizes;
  }
  throw Error("the row takes none of the sizes");
}

DynamicSizes small_sizes(const OpCase& row) {
  return first_workable(row, {{2, 2, 2}, {2, 4, 3}, {2, 6, 5}, {3, 9, 7}});
}
DynamicSizes large_sizes(const OpCase& row) { return first_workable(row, {{7, 24, 18}, {7, 16, 16}, {5, 12, 10}}); }

/// Each axis alone, and all together: nothing, the sizes around every kernel and bound in the table, primes, and far
/// more.
std::set<DynamicSizes> sizes_around(const OpCase& row, const DynamicSizes& traced) {
  std::set<DynamicSizes> all;
  for (const int64_t size : {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 13, 15, 16, 17, 19, 20, 21, 67}) {
    DynamicSizes together = traced;
    for (int axis = 0; axis < 3; ++axis) {
      if (!has_axis(row, axis) || (axis == 0 && size > 3 && size != 7 && size != 67)) continue;
      DynamicSizes alone = traced;
      alone[axis] = together[axis] = size;
      all.insert(alone);
    }
    if (size < 4) all.insert(together);
  }
  return all;
}

void check_runner_sweep(const OpCase& row, const DynamicSizes& largest) {
  const Tensors samples = inputs_at(row, float32, largest);
  std::vector<RunnerInput> specs;
  specs.reserve(samples.size());
  for (size_t i = 0; i < samples.size(); ++i) specs.push_back({samples[i], dynamic_axes_of(row.inputs[i])});
  Runner runner(values_and_gradients(row), specs);
  CHECK(check_runner(runner, specs, *run_at(row, largest), sweep_tolerance(row)));
  for (const DynamicSizes& sizes : sizes_around(row, largest)) {
    if (!std::equal(sizes.begin(), sizes.end(), largest.begin(), std::less_equal())) continue;
    INFO("prepared for ", detail::message(largest), ", run at ", detail::message(sizes));
    if (const std::optional<OnnxRun> run = run_at(row, sizes)) check_runner(runner, specs, *run, sweep_tolerance(row));
  }
}

void claim_file_sweep(const OpCase& row, const DynamicSizes& traced_sizes, int opset) {
  const detail::Graph graph = traced(row, values_and_gradients(row), inputs_at(row, float32, traced_sizes));
  const OnnxModel model(std::make_shared<detail::onnx::Model>(detail::onnx::lower(graph, opset)));
  check_model(model);
  OnnxClaim onnx{detail::message(row.name, ", traced at ", traced_sizes, ", opset ", opset), model.bytes()};
  // Statistics of a few draws are far apart, but still have to have the right shapes.
  onnx.tolerance = row.random ? 10 : sweep_tolerance(row);
  for (const DynamicSizes& sizes : sizes_around(row, traced_sizes)) {
    if (row.random && sizes[0] > traced_sizes[0] + 1) continue;  // These draw thousands of numbers for each entry.
    std::optional<OnnxRun> run = run_at(row, sizes);
    if (!run) continue;
    // A Reshape at opset 13 and the gradient of a convolution's weight have no form for empty tensors.
    run->allows_guards = run->allows_guards || std::count(sizes.begin(), sizes.end(), 0) > 0;
    onnx.runs.push_back(*run);
  }
  claim(onnx);
}

}  // namespace

TEST_CASE("a runner agrees with eager at every size, or fails where that does or a guard says") {
  for_each_row([](const OpCase& row) {
    if (!row.real_time) return;
    check_runner_sweep(row, small_sizes(row));
    if (is_dynamic(row)) check_runner_sweep(row, large_sizes(row));
  });
}

JUDGED_CASE("a file agrees with eager at every size, or fails where that does or a guard says") {
  for_each_row([](const OpCase& row) {
    if (!is_dynamic(row)) return;
    claim_file_sweep(row, small_sizes(row), min_opset);
    claim_file_sweep(row, small_sizes(row), max_opset);
    claim_file_sweep(row, large_sizes(row), 17);
  });
}
