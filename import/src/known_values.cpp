#include "known_values.h"

#include <gradcast/autograd.h>
#include <gradcast/ops.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "autograd/run_op.h"
#include "autograd/trace.h"

namespace gradcast::detail::importing {
namespace {

constexpr int64_t most_elements = 1 << 20;
constexpr const char* pin_reason = "a computation on sizes that has no symbolic form";

bool is_plain(const Tensor& tensor) { return !node_of(tensor).exportable && value_of(tensor).storage != nullptr; }

void require_small(const Value& value) {
  if (value.view.count() > most_elements)
    fail("a setting is computed from ", value.view.count(), " elements, expected at most ", most_elements);
}

// A symbolic size is taken to keep the sign of its sample, so the usual tests for -1 and for "from the end" pin
// nothing.
std::optional<Dim> compared(OpKind kind, const Dim& a, const Dim& b) {
  const int64_t x = sample(a), y = sample(b);
  const bool tests_sign = (!is_symbolic(b) && x >= 0 && (y < 0 || (y == 0 && kind == OpKind::Less))) ||
                          (!is_symbolic(a) && y >= 0 && (x < 0 || (x == 0 && kind == OpKind::LessEqual)));
  if (!tests_sign && (is_symbolic(a) || is_symbolic(b)) && !always_equal(a, b)) return std::nullopt;
  return kind == OpKind::Equal ? x == y : kind == OpKind::NotEqual ? x != y : kind == OpKind::Less ? x < y : x <= y;
}

std::optional<Dim> combined(OpKind kind, const Dim& a, const Dim& b) {
  const bool rounds_down = sample(a) >= 0 && sample(b) > 0;
  switch (kind) {
    case OpKind::Floor:
    case OpKind::Ceil:
    case OpKind::Round: return a;
    case OpKind::Neg: return -a;
    case OpKind::Abs: return maximum(a, -a);
    case OpKind::Add: return a + b;
    case OpKind::Sub: return a - b;
    case OpKind::Mul: return a * b;
    case OpKind::Minimum:
    case OpKind::AtMost: return minimum(a, b);
    case OpKind::Maximum:
    case OpKind::AtLeast: return maximum(a, b);
    case OpKind::TruncDivide: return rounds_down ? std::optional(a / b) : std::nullopt;
    case OpKind::Fmod: return rounds_down ? std::optional(a % b) : std::nullopt;
    case OpKind::Remainder: return sample(b) > 0 ? std::optional(a % b) : std::nullopt;
    case OpKind::Equal:
    case OpKind::NotEqual:
    case OpKind::Less:
    case OpKind::LessEqual: return compared(kind, a, b);
    default: return std::nullopt;
  }
}

Outputs run_at_samples(const Node& node, const Tensors& inputs) {
  return run_op({node.kind, node.attributes, inputs, shape_of(samples(shape_of(node.sizes)))});
}

}  // namespace

std::vector<Dim> KnownValues::dims(const Tensor& tensor) {
  const Known known = evaluate(tensor);
  const OutsideTrace outside;
  if (std::optional<std::vector<Dim>> whole = dims_of(known)) return std::move(*whole);
  fail("found ", known.elements.to_vector<double>(), ", expected whole numbers");
}

std::vector<double> KnownValues::numbers(const Tensor& tensor) {
  const Known known = evaluate(tensor);
  const OutsideTrace outside;
  return pinned(known).to_vector<double>();
}

KnownValues::Known KnownValues::evaluate(const Tensor& tensor) {
  require_small(value_of(tensor));
  const bool traced = Trace::active() != nullptr;
  const OutsideTrace outside;
  const NoGrad no_grad;
  const auto result_of = [&](const Tensor& found) -> std::optional<Known> {
    const Node& node = node_of(found);
    if (node.role() == Role::Input || (traced && node.is_slot())) {
      fail(
          "a shape, an axis or another setting depends on the values of ", describe(node),
          ", which a compiled or exported model cannot follow; fix that input with ModelOptions::fixed_inputs (--fix)");
    }
    if (is_plain(found)) return Known{snapshot(found), found.dtype()};
    const auto done = results_.find(&node);
    return done == results_.end() ? std::nullopt : std::optional(done->second.second[TensorAccess::index(found)]);
  };
  for (Tensors pending{tensor}; !pending.empty();) {
    const Tensor next = pending.back();
    if (result_of(next)) {
      pending.pop_back();
      continue;
    }
    const Node& node = node_of(next);
    if (node.kind == OpKind::Leaf) require_elements("a model's setting", next);
    Knowns in;
    for (const Edge& edge : node.inputs) {
      if (const std::optional<Known> input = result_of(edge.tensor)) {
        in.push_back(*input);
      } else {
        pending.push_back(edge.tensor);
      }
    }
    if (in.size() == node.inputs.size()) results_[&node] = {next, evaluate_node(node, in)};
  }
  return *result_of(tensor);
}

KnownValues::Knowns KnownValues::evaluate_node(const Node& node, const Knowns& in) {
  require_small(node.outputs[0]);
  if (node.kind == OpKind::Size) return {with_dims({node.sizes[0]}, {}, int64)};
  for (const Dim& size : node.sizes) pin(size, pin_reason);
  if (std::any_of(in.begin(), in.end(), [](const Known& input) { return input.symbolic; })) {
    if (const std::optional<Known> result = symbolically(node, in)) return {*result};
  }
  Tensors inputs;
  for (const Known& input : in) inputs.push_back(pinned(input));
  Knowns results;
  for (const Tensor& output : run_at_samples(node, inputs)) results.push_back({output, output.dtype()});
  return results;
}

std::optional<KnownValues::Known> KnownValues::symbolically(const Node& node, const Knowns& in) {
  const View& result = node.outputs[0].view;
  if (node.kind == OpKind::Cast) {
    if (element_size(result.dtype) < sizeof(int32_t)) return std::nullopt;
    return Known{in[0].elements, result.dtype, true};
  }
  if ((node.kind == OpKind::Sum || node.kind == OpKind::Prod) && result.count() == 1) {
    const std::vector<Dim> terms = *dims_of(in[0]);
    const Dim total = node.kind == OpKind::Sum ? std::accumulate(terms.begin(), terms.end(), Dim(0))
                                               : std::accumulate(terms.begin(), terms.end(), Dim(1), std::multiplies());
    return with_dims({total}, result.sizes, result.dtype);
  }
  const bool picks = node.kind == OpKind::IndexSelect || node.kind == OpKind::Gather || node.kind == OpKind::Scatter;
  if (is_view_op(node.kind) || picks || node.kind == OpKind::Concat || node.kind == OpKind::Where)
    return moved(node, in);
  return in.size() <= 2 && combined(node.kind, 1, 1) ? elementwise(node, in) : std::nullopt;
}

// An op that only moves elements does the same to their positions in the table.
std::optional<KnownValues::Known> KnownValues::moved(const Node& node, const Knowns& in) {
  const size_t selector = node.kind == OpKind::Where ? 0 : node.kind == OpKind::Concat ? in.size() : 1;
  Tensors inputs;
  for (const Known& input : in) {
    if (inputs.size() == selector) {
      inputs.push_back(pinned(input));
    } else if (const std::optional<std::vector<Dim>> elements = dims_of(input)) {
      const auto first = static_cast<int64_t>(table_.size());
      table_.insert(table_.end(), elements->begin(), elements->end());
      inputs.push_back(arange(first, table_.size()).reshape(input.elements.shape()));
    } else {
      return std::nullopt;
    }
  }
  const View& result = node.outputs[0].view;
  return with_dims(*dims_of({run_at_samples(node, inputs)[0], result.dtype, true}), result.sizes, result.dtype);
}

std::optional<KnownValues::Known> KnownValues::elementwise(const Node& node, const Knowns& in) {
  const View& result = node.outputs[0].view;
  const auto spread = [&](Known input) {
    input.elements = input.elements.expand(shape_of(result.sizes));
    return dims_of(input);
  };
  const std::optional<std::vector<Dim>> a = spread(in.front()), b = spread(in.back());
  if (!a || !b) return std::nullopt;
  std::vector<Dim> elements;
  for (size_t i = 0; i < a->size(); ++i) {
    const std::optional<Dim> element = combined(node.kind, (*a)[i], (*b)[i]);
    if (!element) return std::nullopt;
    elements.push_back(*element);
  }
  return with_dims(elements, result.sizes, result.dtype);
}

std::optional<std::vector<Dim>> KnownValues::dims_of(const Known& known) const {
  if (!known.symbolic && is_floating_point(known.dtype)) {
    const std::vector<double> reals = known.elements.to_vector<double>();
    if (!std::all_of(reals.begin(), reals.end(), [](double x) { return x == std::floor(x) && std::abs(x) < 0x1p53; }))
      return std::nullopt;
  }
  std::vector<Dim> dims;
  for (const int64_t element : known.elements.to_vector<int64_t>())
    dims.push_back(known.symbolic ? table_[element] : element);
  return dims;
}

KnownValues::Known KnownValues::with_dims(const std::vector<Dim>& dims, const Sizes& sizes, DType dtype) {
  const bool symbolic = std::any_of(dims.begin(), dims.end(), [](const Dim& size) { return is_symbolic(size); });
  std::vector<int64_t> elements;
  for (const Dim& size : dims) {
    elements.push_back(symbolic ? std::ssize(table_) : sample(size));
    if (symbolic) table_.push_back(size);
  }
  return {tensor(elements, shape_of(sizes)).to(symbolic ? int64 : dtype), dtype, symbolic};
}

Tensor KnownValues::pinned(const Known& known) const {
  if (!known.symbolic) return known.elements;
  std::vector<int64_t> elements;
  for (const int64_t position : known.elements.to_vector<int64_t>()) {
    pin(table_[position], pin_reason);
    elements.push_back(sample(table_[position]));
  }
  return tensor(elements, known.elements.shape()).to(known.dtype);
}

}  // namespace gradcast::detail::importing
