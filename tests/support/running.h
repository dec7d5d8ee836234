#pragma once

#include <gradcast/runner.h>

#include "judges.h"

namespace testing {

/// The runner's outputs, which have these types. `specs` are those that it was made with.
Tensors run_on(Runner& runner, const std::vector<RunnerInput>& specs, const Tensors& inputs,
               const std::vector<DType>& types);

/// Checks that a runner gives what the program gave, or fails where that failed. Where the run allows, it may also fail
/// at a guard. Says whether it gave a result.
bool check_runner(Runner& runner, const std::vector<RunnerInput>& specs, const OnnxRun& run, double tolerance);

}  // namespace testing
