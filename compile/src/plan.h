#pragma once

#include <deque>

#include "autograd/graph.h"
#include "autograd/value.h"
#include "dynamic_sizes.h"
#include "recordings.h"

namespace gradcast::detail {

/// A graph as a list of kernel calls whose memory is laid out in advance. Inputs, weights and results lie wherever the
/// caller binds them; everything else shares one arena.
class Plan {
 public:
  struct Options {
    /// One per input, for those that are not row-major.
    std::vector<Sizes> input_strides{};
    /// One per output: a weight whose memory it may take, if that is safe, or -1.
    std::vector<ValueId> replaces{};
    /// Empty if all are on the CPU, or one per value of a graph that `place_ops` has ordered.
    std::vector<Device> devices{};
    /// The outputs from this one on get new memory all the time, so a recording must not write them.
    size_t first_result = 0;
  };

  /// The graph may have symbolic sizes. Their samples are then the largest that `resize` accepts.
  Plan(Graph graph, const Options& options);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  const Graph& graph() const { return graph_; }
  const Sizes& sizes(ValueId value) const { return views_[value].sizes; }

  /// At any size of the dynamic axes.
  size_t most_bytes(ValueId value) const { return most_bytes_[value]; }
  Device device(ValueId value) const { return views_[value].device; }

  /// Says where an input, a weight or a row-major output lies.
  void bind(ValueId value, void* data) { blocks_[places_[value].block].data = static_cast<char*>(data); }
  /// Whether that output is computed in the memory of the weight that it replaces, and so needs no binding.
  bool works_in_place(size_t output) const { return in_place_[output]; }

  /// Gives a dynamic axis another size, which takes effect with `apply_sizes`. Neither allocates.
  void resize(std::string_view axis, int64_t size) { dynamic_sizes_.resize(axis, size); }
  void apply_sizes();
  void run();
  /// Runs, and returns a table of where the time went.
  std::string run_timed();

 private:
  /// A stretch of memory, and the steps between which it is needed.
  struct Block {
    char* data = nullptr;
    size_t bytes = 0;
    int first = 0, last = 0;
    int readers = 0;
    bool external = false;
    Device device{};
  };

  struct Place {
    int block = -1;
    int64_t offset = 0;
  };

  /// One op. A view that needs no copy has no kernel to run.
  struct Step {
    const Graph::Op* op;
    Kernel kernel{};
    Attributes attributes{};
    std::vector<View> in{}, out{};
    Sizes arguments{};
    std::vector<AxisOrder> orders{};  ///< How each output is stored.
    std::vector<int> blocks{};        ///< Where each output is stored, unless it is a view.
    TileFunction epilogue = nullptr;
    const Chain* chain = nullptr;  ///< Runs in place of this step and the next few.
    bool skipped = false;          ///< A view, or the work of an earlier step's epilogue or chain.
    std::string label{};
    Backend* backend = nullptr;
    bool moves = false;  ///< From the CPU to the device.
    std::string sent{};  ///< What a small move sent last, which is still there.
  };

  // plan.cpp
  int new_block(ValueId value, bool external);
  void add_step(const Graph::Op& op);
  bool place_as_view(Step& step);
  void add_results(size_t first_result);
  ValueId add_copy(ValueId value);
  void note_lifetimes();
  void fill_arena(Device device);
  void aim(Step& step);
  static void run(Step& step);

  // plan_on_device.cpp
  void add_steps_by_device();
  void note_recorded_addresses();
  static void move(Step& step);
  void run_on_device();

  // fusion.cpp
  void fuse_epilogues();
  void update_in_place(const Options& options);
  void build_chains();
  bool can_join(const Step& step, int64_t count, int first_step) const;
  void make_chain(const std::vector<int>& members);

  Block& block_of(ValueId value) { return blocks_[places_[value].block]; }
  const Block& block_of(ValueId value) const { return blocks_[places_[value].block]; }

  Graph graph_;
  bool resizable_ = false;
  DynamicSizes dynamic_sizes_;
  std::optional<uint64_t> applied_changes_;
  std::vector<size_t> most_bytes_;
  std::deque<Graph::Op> copies_;
  std::vector<View> views_;
  std::vector<Place> places_;
  std::vector<Block> blocks_;
  std::vector<Step> steps_;
  std::deque<Chain> chains_;
  std::vector<bool> in_place_;
  std::deque<Storage> arenas_;

  Device device_;
  int first_recorded_ = 0, end_of_recorded_ = 0;  ///< The steps that touch neither the CPU, nor arguments, nor results.
  std::vector<int> recorded_blocks_;              ///< Those that they use outside the arena.
  std::vector<const void*> addresses_;
  Recordings recordings_;
};

/// Sorts the ops into the order in which they were recorded, replaces those that have no kernel, on the CPU or on
/// `device`, by their decompositions, and simplifies.
void prepare(Graph& graph, Device device = {});

}  // namespace gradcast::detail
