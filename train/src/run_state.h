#pragma once

#include <gradcast/nn/module.h>
#include <gradcast/train/history.h>

namespace gradcast::detail {

/// Means over batches, weighted by their sizes.
struct RunningMeans {
  void add(const Figures& figures, int64_t batch_size);
  Figures means() const;

  Figures sums;
  int64_t samples = 0, batches = 0;
};

/// What a trainer remembers of its run, and so its part of a checkpoint.
struct RunState {
  StateDict state_dict() const;
  void load_state_dict(const StateDict& state);

  int64_t finished_epochs() const { return static_cast<int64_t>(history.size()); }

  History history;
  int64_t steps = 0;
  RunningMeans this_epoch;
  int64_t best_epoch = 0;
  StateDict best_weights;
};

}  // namespace gradcast::detail
