#pragma once

#include <gradcast/export/runtime.h>

#include "autograd/graph.h"

namespace gradcast::detail {

/// One run of the live model.
struct LiveRun {
  AxisSizes sizes;
  Tensors inputs;  ///< One per sample; the graph's further inputs keep their defaults.
  Tensors outputs;
};

/// Runs what was exported, at any size of its dynamic axes, without changing it.
class LiveModel {
 public:
  LiveModel(const ExportSource& source, const ExportOptions& options);

  const Graph& graph() const { return graph_; }
  /// Whether a value depends on random draws.
  bool is_random(ValueId value) const { return random_[value]; }

  /// A run at the samples' sizes and, if any axis is dynamic, one at `wanted` and other sizes for the remaining axes.
  std::vector<LiveRun> runs(const AxisSizes& wanted) const;
  /// Every value of the graph on the run's inputs.
  Tensors values(const LiveRun& run) const;

 private:
  LiveRun run_at(const AxisSizes& sizes) const;
  LiveRun with_other_size(const AxisSizes& sizes, const std::string& axis) const;
  Tensors replayed(const LiveRun& run, const std::vector<ValueId>& wanted) const;
  NamedTensors arguments(const Tensors& inputs) const;
  bool assigns_slots() const;

  const ExportSource& source_;
  Graph graph_;
  Tensors samples_;
  AxisSizes sample_sizes_;
  std::vector<bool> random_;
  bool runs_eagerly_ = false;
};

}  // namespace gradcast::detail
