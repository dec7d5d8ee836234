#pragma once

#include <deque>

#include "autograd/graph.h"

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
  };

  /// The graph may have symbolic sizes. Their samples are then the largest that `resize` accepts.
  Plan(Graph graph, const Options& options);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  const Graph& graph() const { return graph_; }
  const Sizes& sizes(ValueId value) const { return views_[value].sizes; }

  /// Says where an input, a weight or a row-major output lies.
  void bind(ValueId value, void* data) { blocks_[places_[value].block].data = static_cast<char*>(data); }
  /// Whether that output is computed in the memory of the weight that it replaces, and so needs no binding.
  bool works_in_place(size_t output) const { return in_place_[output]; }

  /// Gives the symbols other values, without allocating.
  void resize(FunctionRef<int64_t(const Atom&)> value_of_symbol);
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
  };

  struct Place {
    int block = -1;
    int64_t offset = 0;
  };

  /// One op. A view that needs no copy has no kernel to run.
  struct Step {
    const Graph::Op* op;
    Kernel kernel{};
    std::vector<View> in{}, out{};
    Sizes arguments{};
    std::vector<AxisOrder> orders{};  ///< How each output is stored.
    std::vector<int> blocks{};        ///< Where each output is stored, unless it is a view.
    TileFunction epilogue = nullptr;
    const Chain* chain = nullptr;  ///< Runs in place of this step and the next few.
    bool skipped = false;          ///< A view, or the work of an earlier step's epilogue or chain.
    std::string label{};
  };

  // plan.cpp
  int new_block(const View& view, bool external);
  void add_step(const Graph::Op& op);
  bool place_as_view(Step& step);
  void add_results();
  void note_lifetimes();
  void fill_arena();
  void check_sizes(const Step& step);
  void aim(Step& step);
  static void run(const Step& step);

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
  std::deque<Graph::Op> copies_;
  std::vector<View> views_;
  std::vector<Place> places_;
  std::vector<Block> blocks_;
  std::vector<Step> steps_;
  std::deque<Chain> chains_;
  std::vector<bool> in_place_;
  Tensors stand_ins_;
  std::unique_ptr<Storage> arena_;
};

/// Sorts the ops into the order in which they were recorded, replaces those that have no kernel by their
/// decompositions, and simplifies.
void prepare(Graph& graph);

}  // namespace gradcast::detail
