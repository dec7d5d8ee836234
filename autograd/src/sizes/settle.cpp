#include <algorithm>
#include <unordered_set>

#include "autograd/graph.h"
#include "environment.h"
#include "text.h"

// From the symbols of a recording to those of a graph, and the conditions that come along.
namespace gradcast::detail {
namespace {

const Atom* open_symbol(const Dim& size, bool may_be_batch) {
  const Atom* symbol = is_symbolic(size) ? DimAccess::expression(size)->polynomial.lone_symbol() : nullptr;
  if (symbol == nullptr) return nullptr;
  const AxisKind least = may_be_batch ? AxisKind::Leading : AxisKind::Dynamic;
  return symbol->axis_kind >= least ? symbol : nullptr;
}

void require_unpinned(const Graph::Input& input, int axis, const Dim& size, const Atom& symbol) {
  if (!constant_of(size)) return;
  fail("axis ", axis, " ('", symbol.text, "') of input '", input.name, "' is dynamic, but was fixed at ", size, " by ",
       ShapeEnvironment::of(size)->binding_reason(symbol),
       ". Compute with the Dim itself, as in reshape({x.size(0), -1}), or ",
       symbol.text == "batch" ? "export a fixed size with {.dynamic_batch = false}"
                              : "take the axis off the dynamic ones");
}

/// Those of the inputs' sizes, each once.
std::vector<std::shared_ptr<ShapeEnvironment>> environments_of(const Graph& graph) {
  std::vector<std::shared_ptr<ShapeEnvironment>> environments;
  std::unordered_set<const ShapeEnvironment*> seen;
  for (const Graph::Input& input : graph.inputs) {
    for (const Dim& size : graph.values[input.value].shape) {
      if (is_symbolic(size) && seen.insert(ShapeEnvironment::of(size).get()).second)
        environments.push_back(ShapeEnvironment::of(size));
    }
  }
  return environments;
}

/// Translates sizes into a new environment, which has a symbol for each axis that stays open. The recorded nodes keep
/// their own, and so can be exported again with other choices.
class Settlement {
 public:
  void keep_open(const Dim& size) {
    for (const AtomPtr& symbol : symbols_in(resolved(size))) {
      AtomPtr& fresh = by_name_[symbol->text];
      if (fresh == nullptr) fresh = make_symbol(symbol->sample, AxisKind::Dynamic, symbol->text);
      if (fresh->sample != symbol->sample)
        fail("axis '", symbol->text, "' has size ", symbol->sample, " in one input and ", fresh->sample, " in another");
      kept_.emplace(symbol->hash, fresh);
    }
  }

  void note_input(const Dim& size) {
    for (const AtomPtr& symbol : symbols_in(resolved(size))) of_inputs_.insert(symbol->hash);
  }

  // Each is simplified by those before it alone, so none can prove itself.
  void take_conditions(const ShapeEnvironment& recorded, uint64_t last) {
    Substitution substitution;
    for (const ShapeEnvironment::Entry& entry : recorded.entries()) {
      if (entry.kind != ConditionKind::Guard && entry.sequence > last) continue;
      settled_->record(translated(entry.margin, recorded, substitution), entry.kind, [&] { return entry.reason; });
    }
  }

  void settle(Dim& size) {
    if (!is_symbolic(size)) return;
    const auto [done, is_new] = done_.try_emplace(polynomial_of(size).hash());
    if (is_new) {
      const Polynomial polynomial = translated(polynomial_of(size), *ShapeEnvironment::of(size), sizes_);
      done->second = dim_of(sample(size), polynomial, settled_);
    }
    size = done->second;
  }

 private:
  Polynomial translated(const Polynomial& polynomial, const ShapeEnvironment& recorded, Substitution& substitution) {
    const auto replace = [&](const AtomPtr& symbol) {
      if (const Polynomial* binding = recorded.binding_of(*symbol)) return translated(*binding, recorded, substitution);
      // A condition may also concern an input of other outputs, which counts as having its sample.
      if (&substitution == &sizes_) require_of_an_input(*symbol);
      return replacement(*symbol);
    };
    return substitution.apply(polynomial, replace, settled_->facts());
  }

  void require_of_an_input(const Atom& symbol) const {
    if (symbol.axis_kind == AxisKind::Inferred || of_inputs_.contains(symbol.hash)) return;
    fail("a size depends on axis '", symbol.text,
         "' of a marked input whose values no output uses, so the file would lack that input");
  }

  Polynomial replacement(const Atom& symbol) const {
    const auto found = kept_.find(symbol.hash);
    return found == kept_.end() ? Polynomial(symbol.sample) : Polynomial(found->second);
  }

  std::shared_ptr<ShapeEnvironment> settled_ = std::make_shared<ShapeEnvironment>();
  std::unordered_map<std::string, AtomPtr> by_name_;
  std::unordered_map<uint64_t, AtomPtr> kept_;
  std::unordered_set<uint64_t> of_inputs_;
  Substitution sizes_;
  std::unordered_map<uint64_t, Dim> done_;
};

}  // namespace

void settle_sizes(Graph& graph, bool dynamic_batch, uint64_t last) {
  const auto lock = lock_environments();
  Settlement settlement;
  for (const Graph::Input& input : graph.inputs) {
    const Shape& shape = graph.values[input.value].shape;
    for (int axis = 0; axis < shape.size(); ++axis) {
      settlement.note_input(shape[axis]);
      const Atom* symbol = open_symbol(shape[axis], dynamic_batch && &input == &graph.inputs.front());
      if (symbol == nullptr) continue;
      require_unpinned(input, axis, shape[axis], *symbol);
      settlement.keep_open(shape[axis]);
    }
  }
  for (const auto& environment : environments_of(graph)) settlement.take_conditions(*environment, last);
  for (ValueType& type : graph.values) {
    for (Dim& size : type.shape) settlement.settle(size);
  }
  for (Graph::Op& op : graph.ops) {
    for (Dim& size : op.sizes) settlement.settle(size);
  }
}

void require_unpinned(const Graph& graph) {
  const auto lock = lock_environments();
  for (const Graph::Input& input : graph.inputs) {
    const Shape& shape = graph.values[input.value].shape;
    for (int axis = 0; axis < shape.size(); ++axis) {
      if (const Atom* symbol = open_symbol(shape[axis], false)) require_unpinned(input, axis, shape[axis], *symbol);
    }
  }
}

std::vector<SizeCondition> conditions_of(const Graph& graph) {
  const auto lock = lock_environments();
  std::vector<SizeCondition> conditions;
  for (const auto& environment : environments_of(graph)) {
    // Of two conditions on the same terms, the later is the stricter. A guard gives way only to a guard, since it tells
    // of sizes at which the program does not fail.
    std::unordered_set<uint64_t> guarded, bounded;
    const std::vector<ShapeEnvironment::Entry>& entries = environment->entries();
    for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
      const uint64_t terms = hash_of_terms(entry->margin.terms());
      const bool is_strictest = bounded.insert(terms).second;
      if (entry->kind == ConditionKind::Guard ? !guarded.insert(terms).second : !is_strictest) continue;
      // The margin's sample is of no use to anyone.
      conditions.push_back(
          {dim_of(0, entry->margin, environment), entry->kind, text_of_condition(entry->margin), entry->reason});
    }
  }
  std::reverse(conditions.begin(), conditions.end());
  return conditions;
}

struct TemporaryConditions::Saved {
  std::vector<std::pair<std::shared_ptr<ShapeEnvironment>, ShapeEnvironment>> environments;
};

TemporaryConditions::TemporaryConditions(const Graph& graph) : saved_(std::make_unique<Saved>()) {
  const auto lock = lock_environments();
  for (const auto& environment : environments_of(graph)) saved_->environments.emplace_back(environment, *environment);
}

TemporaryConditions::~TemporaryConditions() {
  const auto lock = lock_environments();
  for (auto& [environment, before] : saved_->environments) *environment = std::move(before);
}

}  // namespace gradcast::detail
