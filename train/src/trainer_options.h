#pragma once

#include <gradcast/train/trainer.h>

namespace gradcast::detail {

/// Refuses options that make no sense, before any time goes into training.
void check_options(const TrainerOptions& options);

/// Refuses a figure that the trainer does not compute itself.
void require_monitorable(const std::string& figure, const TrainerOptions& options, bool validates);

}  // namespace gradcast::detail
