#include <gradcast/autograd.h>
#include <gradcast/ops/creation.h>
#include <gradcast/ops/elementwise.h>

#include <algorithm>
#include <map>
#include <unordered_set>

#include "anomaly.h"
#include "autograd/replicas.h"
#include "autograd/run_op.h"
#include "autograd/slots.h"
#include "autograd/trace.h"
#include "autograd/value.h"
#include "dead_history.h"

namespace gradcast::detail {
namespace {

thread_local bool grad_enabled = true;

bool was_repeated(const Dim& size, const Dim& broadcast_size) {
  if (always_equal(size, broadcast_size)) return false;
  if (always_equal(size, 1)) return true;
  constexpr const char* reason = "the gradient of an op that may broadcast";
  if (decide(equal(size, broadcast_size), reason)) return false;
  return decide(equal(size, 1), reason);
}

// Sums away the axes along which the input was broadcast.
Tensor fitted_to(const Tensor& input, Tensor gradient) {
  if (!(sizes_of(gradient) == sizes_of(input)) || value_of(gradient).symbolic) {
    const int extra = gradient.dim() - input.dim();
    Axes axes;
    for (int axis = 0; axis < gradient.dim(); ++axis) {
      if (axis < extra || was_repeated(input.size(axis - extra), gradient.size(axis))) axes.push_back(axis);
    }
    if (!axes.empty()) gradient = gradient.sum(axes, axes.size() > extra);
    if (gradient.dim() > input.dim()) gradient = gradient.reshape(input.shape());
  }
  return gradient.to(input.dtype()).to(input.device());
}

// Stands in for a slot's former value. It has the type and shape, and any op that reads it fails, naming the slot.
Tensor overwritten(const Tensor& slot) {
  Tensor stand_in = make_leaf(Value::of_type(type_of(slot)), Role::Constant, describe(node_of(slot)));
  value_of(stand_in).view.device = slot.device();
  node_of(stand_in).history = Lineage::Overwritten;
  return stand_in;
}

/// One walk from outputs towards leaves, newest node first.
class BackwardPass {
 public:
  /// Without targets, gradients go to every tensor that collects one.
  BackwardPass(std::span<const Tensor> outputs, std::span<const Tensor> targets, bool retain)
      : targets_(targets), results_(targets.size()), retain_(retain) {
    if (!targets.empty()) find_paths_to_targets(outputs);
    if (std::any_of(outputs.begin(), outputs.end(), [](const Tensor& output) { return node_of(output).exportable; })) {
      retain_ = true;  // A history that can be exported stays whole.
      for (const Tensor& output : outputs) number_in_walk_order(node_of(output));
    }
  }

  void add(const Tensor& tensor, const Tensor& gradient) {
    const Node& node = node_of(tensor);
    Pending& pending = pending_[walk_order_.empty() ? node.sequence : walk_order_.at(&node)];
    if (!pending.tensor.defined()) pending = {tensor, Outputs::filled(static_cast<int>(node.outputs.size()), {})};
    Tensor& sum = pending.grads[TensorAccess::index(tensor)];
    sum = sum.defined() ? sum + gradient : gradient;
  }

  /// The targets' gradients. Collected gradients change only once nothing can fail any more.
  Tensors run() {
    Collected collected;
    while (!pending_.empty()) {
      const auto entry = pending_.extract(pending_.begin());
      const auto& [tensor, grads] = entry.mapped();
      const Node& node = node_of(tensor);
      for (auto [target, end] = target_positions_.equal_range(&node); target != end; ++target)
        results_[target->second] = grads[TensorAccess::index(targets_[target->second])];
      if (node.identity) {
        if (targets_.empty() && tensor.requires_grad()) collected.emplace_back(tensor, grads[0]);
      } else if (node.history != Lineage::Freed) {
        propagate(tensor, grads);
      } else if (may_hide_a_target(node)) {
        fail("backward: part of the history was freed by an earlier backward; detach() values that are carried over, ",
             "or pass {.retain_graph = true}");
      }
    }
    if (!retain_) note_freed_history();
    if (!collected.empty()) exchange_gradients(collected);
    for (const auto& [tensor, gradient] : collected) accumulate_gradient(tensor, gradient);
    return results_;
  }

  /// Whether an output was computed from the target, even if no gradient flows that way.
  bool leads_to(const Tensor& target) const { return on_path_.contains(&node_of(target)); }

 private:
  struct Pending {
    Tensor tensor;
    Outputs grads;
  };

  void find_paths_to_targets(std::span<const Tensor> outputs) {
    oldest_target_ = UINT64_MAX;
    for (size_t i = 0; i < targets_.size(); ++i) {
      target_positions_.emplace(&node_of(targets_[i]), i);
      oldest_target_ = std::min(oldest_target_, node_of(targets_[i]).sequence);
    }
    std::vector<const Node*> nodes;
    std::unordered_set<const Node*> seen;
    const auto visit = [&](const Node& node) {
      if (node.sequence >= oldest_target_ && seen.insert(&node).second) nodes.push_back(&node);
    };
    for (const Tensor& output : outputs) visit(node_of(output));
    for (size_t next = 0; next < nodes.size(); ++next) {  // NOLINT(modernize-loop-convert): the list grows
      for (const Edge& edge : nodes[next]->inputs) {
        if (edge.wants_grad) visit(node_of(edge.tensor));
      }
    }
    std::sort(nodes.begin(), nodes.end(), [](const Node* a, const Node* b) { return a->sequence < b->sequence; });
    for (const Node* node : nodes) {
      if (target_positions_.contains(node) || may_hide_a_target(*node) ||
          std::any_of(node->inputs.begin(), node->inputs.end(), [&](const Edge& edge) { return is_needed(edge); })) {
        on_path_.insert(node);
      }
    }
  }

  /// Which of `f(x) * g(x)` is older depends on the compiler, and a file's sums of gradients must not.
  void number_in_walk_order(const Node& root) {
    std::vector<std::pair<const Node*, size_t>> path{{&root, 0}};
    while (!path.empty()) {
      auto& [node, next] = path.back();
      if (next == node->inputs.size() || (next == 0 && walk_order_.contains(node))) {
        walk_order_.try_emplace(node, walk_order_.size());
        path.pop_back();
      } else if (const Edge& edge = node->inputs[next++]; is_needed(edge)) {
        path.emplace_back(&node_of(edge.tensor), 0);
      }
    }
  }

  bool may_hide_a_target(const Node& node) const {
    return node.history == Lineage::Freed && (targets_.empty() || oldest_target_ < node.lost_before);
  }

  bool is_needed(const Edge& edge) const {
    return edge.wants_grad && (targets_.empty() || on_path_.contains(&node_of(edge.tensor)));
  }

  void propagate(const Tensor& tensor, const Outputs& grads) {
    Node& node = node_of(tensor);
    inputs_.clear();
    needed_.clear();
    for (const Edge& edge : node.inputs) {
      const bool stale = edge.version != version_of(node_of(edge.tensor));
      inputs_.push_back(stale ? overwritten(edge.tensor) : edge.tensor);
      needed_.push_back(is_needed(edge));
      if (stale && needed_.back()) require_elements("backward", inputs_.back());
    }
    if (std::find(needed_.begin(), needed_.end(), true) == needed_.end()) return;
    Outputs outputs;
    for (int i = 0; i < grads.size(); ++i) outputs.push_back(TensorAccess::sibling(tensor, i));
    const Shape sizes = shape_of(node.sizes);

    const InGradientOf scope(node.kind);
    const GradientCall call{{node.kind, node.attributes, inputs_, sizes}, outputs, grads, needed_};
    const Tensors gradients = visit_family(node.kind, [&](auto op) { return gradient(op, call); });
    for (size_t i = 0; i < std::min(gradients.size(), inputs_.size()); ++i) {
      if (needed_[i] && gradients[i].defined()) add(inputs_[i], fitted_to(inputs_[i], gradients[i]));
    }
    if (!retain_) free_history(node, node.sequence);
  }

  std::span<const Tensor> targets_;
  uint64_t oldest_target_ = 0;
  Tensors results_;
  bool retain_;
  std::unordered_multimap<const Node*, size_t> target_positions_;
  std::unordered_set<const Node*> on_path_;
  std::unordered_map<const Node*, uint64_t> walk_order_;  ///< If not empty, it takes the place of age.
  std::map<uint64_t, Pending, std::greater<>> pending_;
  Tensors inputs_;  // Of the node being visited.
  std::vector<bool> needed_;
};

Tensor first_gradient(const char* caller, const Tensor& output, const Tensor& given) {
  if (!output.requires_grad()) {
    fail(caller,
         ": the tensor does not require a gradient: it depends on no unfrozen parameter, or was computed under NoGrad");
  }
  if (!given.defined()) {
    if (!require(equal(output.numel(), 1), caller, ", which needs one element")) {
      fail(caller, ": found shape ", output.shape(),
           ", expected one element; sum it, or pass the gradient that flows into it");
    }
    return ones_like(output).to(output.device());
  }
  if (!require_equal(OpKind::Identity, output.shape(), given.shape())) {
    fail(caller, ": the tensor has shape ", output.shape(), ", but its gradient has ", given.shape());
  }
  return given.to(output.dtype()).to(output.device());
}

// The slope of a piecewise linear function is computed without its argument, yet has a derivative by it, which is zero.
Tensor depending_on(const Tensors& outputs, const Tensor& gradient) {
  Tensors inputs{gradient};
  for (const Tensor& output : outputs) inputs.push_back(output.to(gradient.device()));
  return run_op({OpKind::Identity, {}, inputs, {}})[0];
}

}  // namespace

Tensors gradient_of_decomposition(const GradientCall& call) {
  const bool create_graph = is_grad_enabled();
  const GradMode recording(true);
  // Each input gets a node of its own, so that the same tensor in two places gets two gradients.
  Tensors inputs;
  Tensors targets;
  for (size_t i = 0; i < call.in.size(); ++i) {
    inputs.push_back(call.needed[i] ? run_op(OpKind::Identity, {call.in[i]}) : call.in[i]);
    if (!call.needed[i]) continue;
    if (!inputs[i].requires_grad()) inputs[i].requires_grad_();  // Frozen since the forward pass.
    targets.push_back(inputs[i]);
  }
  const Outputs outputs = decompose({call.kind, call.attributes, inputs, call.sizes});
  const GradMode as_before(create_graph);
  BackwardPass pass({outputs.begin(), outputs.end()}, targets, true);
  for (int i = 0; i < outputs.size(); ++i) {
    if (call.grads[i].defined() && outputs[i].requires_grad()) pass.add(outputs[i], call.grads[i]);
  }
  const Tensors found = pass.run();
  Tensors gradients(inputs.size());
  for (size_t i = 0, next = 0; i < inputs.size(); ++i) {
    if (call.needed[i]) gradients[i] = found[next++];
  }
  return gradients;
}

}  // namespace gradcast::detail

namespace gradcast {

using namespace detail;

bool is_grad_enabled() { return grad_enabled; }
GradMode::GradMode(bool enabled) : before_(std::exchange(grad_enabled, enabled)) {}
GradMode::~GradMode() { grad_enabled = before_; }

void Tensor::backward(BackwardOptions options) const { backward(Tensor(), options); }

void Tensor::backward(const Tensor& gradient, BackwardOptions options) const {
  const NoGrad no_grad;
  BackwardPass pass({this, 1}, {}, options.retain_graph);
  // Weighting here, rather than at the exchange between ranks, saves a pass over the gradients.
  pass.add(*this, times_batch_share(first_gradient("backward", *this, gradient)));
  pass.run();
}

std::vector<Tensor> grad(const std::vector<Tensor>& outputs, const std::vector<Tensor>& inputs,
                         const GradOptions& options) {
  if (!options.grad_outputs.empty() && options.grad_outputs.size() != outputs.size()) {
    fail("grad: found ", options.grad_outputs.size(), " grad_outputs for ", outputs.size(), " outputs");
  }
  if (inputs.empty()) return {};
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (!inputs[i].requires_grad())
      fail("grad: input ", i, " does not require a gradient; call requires_grad_() before using it");
  }
  const GradMode mode(options.create_graph);
  BackwardPass pass(outputs, inputs, options.retain_graph || options.create_graph);
  for (size_t i = 0; i < outputs.size(); ++i) {
    pass.add(outputs[i],
             first_gradient("grad", outputs[i], options.grad_outputs.empty() ? Tensor() : options.grad_outputs[i]));
  }
  Tensors gradients = pass.run();
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (!gradients[i].defined() && pass.leads_to(inputs[i])) gradients[i] = zeros_like(inputs[i]);
    if (!gradients[i].defined() && !options.allow_unused) {
      fail("grad: no output depends on input ", i, "; pass {.allow_unused = true} if that is intended");
    }
    if (gradients[i].defined() && options.create_graph) gradients[i] = depending_on(outputs, gradients[i]);
  }
  return gradients;
}

Tensor grad(const Tensor& output, const Tensor& input, const GradOptions& options) {
  return grad(Tensors{output}, Tensors{input}, options)[0];
}

}  // namespace gradcast
