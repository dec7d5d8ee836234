#include <unordered_set>

#include "autograd/graph.h"

namespace gradcast::detail {
namespace {

bool is_open(const Dim& size, bool may_be_batch) {
  const Atom* symbol = lone_symbol(size);
  return symbol != nullptr &&
         (symbol->freedom == Freedom::Dynamic || (may_be_batch && symbol->freedom == Freedom::Leading));
}

void require_unpinned(const Graph::Input& input, int axis, const Dim& size) {
  if (is_symbolic(current(size))) return;
  fail("axis ", axis, " ('", lone_symbol(size)->name, "') of input '", input.name, "' is dynamic, but was fixed at ",
       size, " by ", binding_reason(size), ". Compute with the Dim itself, as in reshape({x.size(0), -1}), or ",
       lone_symbol(size)->name == "batch" ? "export a fixed size with {.dynamic_batch = false}"
                                          : "take the axis off the dynamic ones");
}

/// The symbols that stay open, each with its replacement. Replacing them leaves the recorded nodes' own symbols free
/// for another export with other choices.
class OpenSymbols {
 public:
  void keep(const Atom& symbol, const std::string& name) {
    if (kept_.contains(&symbol)) return;
    const auto [same_name, is_new] = by_name_.try_emplace(name, new_symbol(symbol.sample, Freedom::Dynamic, name));
    if (sample(same_name->second) != symbol.sample)
      fail("axis '", name, "' has size ", symbol.sample, " in one input and ", same_name->second, " in another");
    kept_.emplace(&symbol, same_name->second);
  }

  void know(const Dim& input_size) {
    for_each_symbol(current(input_size), [&](const Atom& symbol) { known_.insert(&symbol); });
  }

  void settle(Dim& size) {
    if (!is_symbolic(size)) return;
    auto [done, is_new] = settled_.try_emplace(DimAccess::expression(size), size, Dim());
    if (is_new)
      done->second.second = substitute(current(size), [&](const AtomPtr& symbol) { return replacement(*symbol); });
    size = done->second.second;
  }

 private:
  Dim replacement(const Atom& symbol) const {
    if (const auto found = kept_.find(&symbol); found != kept_.end()) return found->second;
    if (!known_.contains(&symbol) && symbol.freedom != Freedom::Follows) {
      fail("a size depends on axis '", symbol.name,
           "' of a marked input whose values no output uses, so the file would lack that input");
    }
    return symbol.sample;
  }

  std::unordered_map<const Atom*, Dim> kept_;
  std::unordered_map<std::string, Dim> by_name_;
  std::unordered_set<const Atom*> known_;
  // The first of each pair keeps its key alive.
  std::unordered_map<const SizeExpression*, std::pair<Dim, Dim>> settled_;
};

}  // namespace

void settle_sizes(Graph& graph, bool dynamic_batch) {
  OpenSymbols symbols;
  for (const Graph::Input& input : graph.inputs) {
    const Shape& shape = graph.values[input.value].shape;
    for (int axis = 0; axis < shape.size(); ++axis) {
      symbols.know(shape[axis]);
      if (!is_open(shape[axis], dynamic_batch && &input == &graph.inputs.front())) continue;
      require_unpinned(input, axis, shape[axis]);
      for_each_symbol(current(shape[axis]), [&](const Atom& symbol) { symbols.keep(symbol, symbol.name); });
    }
  }
  for (ValueType& type : graph.values) {
    for (Dim& size : type.shape) symbols.settle(size);
  }
  for (Graph::Op& op : graph.ops) {
    for (Dim& size : op.sizes) symbols.settle(size);
  }
}

void require_unpinned(const Graph& graph) {
  for (const Graph::Input& input : graph.inputs) {
    const Shape& shape = graph.values[input.value].shape;
    for (int axis = 0; axis < shape.size(); ++axis) {
      if (is_open(shape[axis], false)) require_unpinned(input, axis, shape[axis]);
    }
  }
}

}  // namespace gradcast::detail
