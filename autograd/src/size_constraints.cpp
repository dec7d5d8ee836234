#include <mutex>

#include "autograd/symbolic.h"
#include "kernels/message.h"

namespace gradcast::detail {
namespace {

// Threads may share a marked input, and with it its symbols.
std::recursive_mutex bindings_mutex;

bool contains(const Dim& dim, const Atom& symbol) {
  bool found = false;
  for_each_symbol(dim, [&](const Atom& other) { found = found || &other == &symbol; });
  return found;
}

void bind_symbol(const Atom& symbol, const Dim& value, const std::string& reason) {
  symbol.binding = value;
  symbol.reason = reason;
}

// Of two inputs' axes that are equally free, the later one follows the earlier.
bool follows(const Atom& a, const Atom& b) { return std::pair(a.freedom, b.serial) < std::pair(b.freedom, a.serial); }

bool can_follow(const Atom* symbol, const Dim& leader) {
  if (symbol == nullptr) return false;
  if (const Atom* other = lone_symbol(leader)) return follows(*symbol, *other);
  return symbol->freedom != Freedom::Dynamic && !contains(leader, *symbol);
}

// Of two sizes known to be equal, the one that makes the simpler file.
const Dim& simpler(const Dim& a, const Dim& b) {
  return !is_symbolic(b) || (is_symbolic(a) && lone_symbol(a) == nullptr && lone_symbol(b) != nullptr) ? b : a;
}

}  // namespace

Dim current(const Dim& dim) {
  if (!is_symbolic(dim)) return dim;
  const std::lock_guard lock(bindings_mutex);
  if (const Atom* symbol = lone_symbol(dim)) return symbol->binding ? current(*symbol->binding) : dim;
  return substitute(dim,
                    [](const AtomPtr& symbol) { return symbol->binding ? current(*symbol->binding) : dim_of(symbol); });
}

void pin(const Dim& dim, const std::string& reason) {
  const std::lock_guard lock(bindings_mutex);
  for_each_symbol(current(dim), [&](const Atom& symbol) { bind_symbol(symbol, symbol.sample, reason); });
}

std::string binding_reason(const Dim& symbol) {
  const std::lock_guard lock(bindings_mutex);
  std::string reason;
  for (const Atom* atom = lone_symbol(symbol); atom != nullptr && atom->binding; atom = lone_symbol(*atom->binding)) {
    reason = atom->reason;
  }
  return reason;
}

bool is_dynamic(const Dim& dim) {
  if (!is_symbolic(dim)) return false;
  bool dynamic = false;
  for_each_symbol(current(dim), [&](const Atom& symbol) { dynamic = dynamic || symbol.freedom != Freedom::Follows; });
  return dynamic;
}

bool always_equal(const Dim& a, const Dim& b) {
  return sample(a) == sample(b) && (same_expression(a, b) || same_expression(current(a), current(b)));
}

bool require_equal(OpKind op, const Dim& a, const Dim& b) {
  if (sample(a) != sample(b)) return false;
  if (same_expression(a, b)) return true;
  const std::lock_guard lock(bindings_mutex);
  const Dim left = current(a), right = current(b);
  if (same_expression(left, right)) return true;
  const std::string reason = message(op, ", which needs a size of ", sample(a), " there");
  if (!is_symbolic(left) || !is_symbolic(right)) {
    pin(is_symbolic(left) ? left : right, reason);
  } else if (can_follow(lone_symbol(left), right)) {
    bind_symbol(*lone_symbol(left), right, reason);
  } else if (can_follow(lone_symbol(right), left)) {
    bind_symbol(*lone_symbol(right), left, reason);
  }
  // Otherwise the two agree at some sizes only, and a file fails at the others just as the program would.
  return true;
}

bool require_equal(OpKind op, const Shape& a, const Shape& b) {
  bool equal = a.size() == b.size();
  for (int axis = 0; equal && axis < a.size(); ++axis) equal = require_equal(op, a[axis], b[axis]);
  return equal;
}

std::optional<Dim> broadcast(OpKind op, const Dim& a, const Dim& b) {
  for (const auto& [one, other] : {std::pair(&a, &b), std::pair(&b, &a)}) {
    if (sample(*one) != 1) continue;
    if (!is_symbolic(current(*one))) return *other;
    if (sample(*other) != 1) {
      pin(*one, message(op, ", which broadcasts its size of 1 to ", sample(*other)));
      return *other;
    }
  }
  if (!require_equal(op, a, b)) return std::nullopt;
  return simpler(a, b);
}

Shape broadcast(OpKind op, const Shape& a, const Shape& b) {
  Shape shape = a.size() >= b.size() ? a : b;
  for (int from_end = 1; from_end <= std::min(a.size(), b.size()); ++from_end) {
    const Dim &left = a[a.size() - from_end], &right = b[b.size() - from_end];
    const std::optional<Dim> size = broadcast(op, left, right);
    if (!size)
      fail(op, ": cannot broadcast ", a, " with ", b, ": ", left, " and ", right, " must be equal, or one of them 1");
    shape[shape.size() - from_end] = *size;
  }
  return shape;
}

}  // namespace gradcast::detail
