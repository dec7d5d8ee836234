#pragma once

#include <gradcast/optim/schedule.h>

#include "commands.h"

namespace gradcast::cli {

optim::Optimizer optimizer_for(const OptimizerArguments& arguments, const std::vector<Tensor>& parameters);

/// Null without a schedule. One that needs no metric steps after each of the run's `steps` batches.
std::unique_ptr<optim::Schedule> schedule_for(const OptimizerArguments& arguments, const optim::Optimizer& optimizer,
                                              int64_t steps);

}  // namespace gradcast::cli
