#include <algorithm>
#include <atomic>
#include <unordered_set>

#include "autograd/symbolic.h"
#include "kernels/message.h"

namespace gradcast::detail {
namespace {

// Walks over an expression recurse, so its nesting is bounded; no real net comes near this.
constexpr int most_depth = 100;

// Equal hashes are taken for equal expressions, so small inputs must not cancel or map to zero.
uint64_t mix(uint64_t hash, uint64_t value) {
  hash = (hash + 0x632BE59BD9B4E019) * 0xBF58476D1CE4E5B9;
  hash = ((hash ^ (hash >> 29)) + value) * 0x9E3779B97F4A7C15;
  hash = (hash ^ (hash >> 31)) * 0xD6E8FEB86659FD93;
  return hash ^ (hash >> 32);
}

bool atom_before(const AtomPtr& a, const AtomPtr& b) { return a->hash < b->hash; }

uint64_t hash_of(const std::vector<AtomPtr>& factors) {
  uint64_t hash = 0;
  for (const AtomPtr& factor : factors) hash = mix(hash, factor->hash);
  return hash;
}

std::vector<Term> terms_of(const Dim& dim) {
  if (const SizeExpression* expression = DimAccess::expression(dim)) return expression->terms;
  return {Term{sample(dim)}};
}

uint64_t hash_of(const Dim& dim) {
  uint64_t hash = 1;
  for (const Term& term : terms_of(dim)) hash = mix(mix(hash, term.coefficient), hash_of(term.factors));
  return hash;
}

int depth_of(const Dim& dim) {
  int depth = 0;
  for (const Term& term : terms_of(dim)) {
    for (const AtomPtr& factor : term.factors) depth = std::max(depth, factor->depth);
  }
  return depth;
}

int64_t checked_product(int64_t a, int64_t b) {
  int64_t product = 0;
  if (__builtin_mul_overflow(a, b, &product)) fail("sizes overflow: ", a, " times ", b, " does not fit in 64 bits");
  return product;
}

int64_t checked_sum(int64_t a, int64_t b) {
  int64_t sum = 0;
  if (__builtin_add_overflow(a, b, &sum)) fail("sizes overflow: ", a, " plus ", b, " does not fit in 64 bits");
  return sum;
}

int64_t floor_quotient(int64_t a, int64_t b) {
  if (b == 0) fail("a size of ", a, " is divided by zero");
  if (b == -1) return checked_product(a, -1);
  return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

Dim from_terms(std::vector<Term> terms) {
  int64_t size = 0;
  for (const Term& term : terms) {
    int64_t product = term.coefficient;
    for (const AtomPtr& factor : term.factors) product = checked_product(product, factor->sample);
    size = checked_sum(size, product);
  }
  return DimAccess::make(size, std::move(terms));
}

Dim compound(Atom::Kind kind, int64_t size, const Dim& left, const Dim& right) {
  const int depth = 1 + std::max(depth_of(left), depth_of(right));
  if (depth > most_depth) {
    for (const Dim& side : {left, right}) pin(side, message("size arithmetic nested more than ", most_depth, " deep"));
    return size;
  }
  const uint64_t hash = mix(mix(static_cast<uint64_t>(kind), hash_of(left)), hash_of(right));
  return dim_of(std::make_shared<Atom>(Atom{kind, hash, depth, size, left, right}));
}

// A number that `dim` never falls below, if one is evident. An axis with elements in the sample is taken to have some.
std::optional<int64_t> lower_bound(const Dim& dim);

std::optional<int64_t> lower_bound(const Atom& atom) {
  if (atom.kind == Atom::Kind::Symbol) return std::min<int64_t>(atom.sample, 1);
  const std::optional<int64_t> left = lower_bound(atom.left), right = lower_bound(atom.right);
  if (atom.kind == Atom::Kind::Maximum) return std::max(left, right);
  if (!left || !right) return std::nullopt;
  if (atom.kind == Atom::Kind::Minimum) return std::min(left, right);
  if (*right <= 0 || (*left < 0 && is_symbolic(atom.right))) return std::nullopt;
  return is_symbolic(atom.right) ? 0 : floor_quotient(*left, *right);
}

std::optional<int64_t> lower_bound(const Dim& dim) {
  if (depth_of(dim) > 4) return std::nullopt;
  int64_t total = 0;
  for (const Term& term : terms_of(dim)) {
    int64_t product = term.coefficient;
    for (const AtomPtr& factor : term.factors) {
      const std::optional<int64_t> bound = lower_bound(*factor);
      if (term.coefficient < 0 || !bound || (*bound < 0 && term.factors.size() > 1)) return std::nullopt;
      product *= *bound;
    }
    total += product;
  }
  return total;
}

bool never_less(const Dim& a, const Dim& b) { return lower_bound(a - b).value_or(-1) >= 0; }

std::optional<Term> exact_quotient(const Term& term, const Term& divisor) {
  if (term.coefficient % divisor.coefficient != 0 ||
      !std::includes(term.factors.begin(), term.factors.end(), divisor.factors.begin(), divisor.factors.end(),
                     atom_before)) {
    return std::nullopt;
  }
  Term quotient{term.coefficient / divisor.coefficient};
  std::set_difference(term.factors.begin(), term.factors.end(), divisor.factors.begin(), divisor.factors.end(),
                      std::back_inserter(quotient.factors), atom_before);
  return quotient;
}

Dim floor_divide(const Dim& a, const Dim& b) {
  if (same_expression(a, b)) return 1;
  const std::vector<Term> divisor = terms_of(b);
  std::vector<Term> whole;
  std::vector<Term> rest;
  for (const Term& term : terms_of(a)) {
    const std::optional<Term> quotient = divisor.size() == 1 ? exact_quotient(term, divisor[0]) : std::nullopt;
    if (quotient) {
      whole.push_back(*quotient);
    } else if (term.factors.empty() && !is_symbolic(b)) {
      // Keeps the constant under the division within [0, b), so that equal quotients are spelled alike.
      whole.push_back({floor_quotient(term.coefficient, sample(b))});
      rest.push_back({term.coefficient - whole.back().coefficient * sample(b)});
    } else {
      rest.push_back(term);
    }
  }
  const Dim remainder = from_terms(rest);
  if (!is_symbolic(remainder) && (sample(remainder) == 0 || !is_symbolic(b))) return from_terms(whole);
  return from_terms(whole) +
         compound(Atom::Kind::FloorDivide, floor_quotient(sample(remainder), sample(b)), remainder, b);
}

class Substitution {
 public:
  explicit Substitution(FunctionRef<Dim(const AtomPtr&)> replacement) : replacement_(replacement) {}

  Dim of(const Dim& dim) {
    if (!is_symbolic(dim)) return dim;
    Dim total = 0;
    for (const Term& term : DimAccess::expression(dim)->terms) {
      Dim product = term.coefficient;
      for (const AtomPtr& factor : term.factors) product = product * of(factor);
      total = total + product;
    }
    return total;
  }

 private:
  Dim of(const AtomPtr& atom) {
    if (atom->kind == Atom::Kind::Symbol) return replacement_(atom);
    if (const auto found = done_.find(atom->hash); found != done_.end()) return found->second;
    const Dim left = of(atom->left), right = of(atom->right);
    return done_[atom->hash] = atom->kind == Atom::Kind::FloorDivide ? left / right
                               : atom->kind == Atom::Kind::Minimum   ? minimum(left, right)
                                                                     : maximum(left, right);
  }

  FunctionRef<Dim(const AtomPtr&)> replacement_;
  std::unordered_map<uint64_t, Dim> done_;
};

std::string formula(const Term& term) {
  std::string text = term.factors.empty() || term.coefficient != 1 ? std::to_string(term.coefficient) : "";
  for (const AtomPtr& factor : term.factors) text += (text.empty() ? "" : "*") + formula(*factor);
  return text;
}

}  // namespace

Dim DimAccess::make(int64_t size, std::vector<Term> terms) {
  std::sort(terms.begin(), terms.end(),
            [](const Term& a, const Term& b) { return hash_of(a.factors) < hash_of(b.factors); });
  std::vector<Term> merged;
  for (Term& term : terms) {
    if (!merged.empty() && hash_of(merged.back().factors) == hash_of(term.factors)) {
      merged.back().coefficient += term.coefficient;
    } else {
      merged.push_back(std::move(term));
    }
  }
  std::erase_if(merged, [](const Term& term) { return term.coefficient == 0; });
  Dim dim = size;
  if (std::any_of(merged.begin(), merged.end(), [](const Term& term) { return !term.factors.empty(); })) {
    dim.expression_ = std::make_shared<SizeExpression>(SizeExpression{std::move(merged)});
  }
  return dim;
}

Dim dim_of(const AtomPtr& atom) { return DimAccess::make(atom->sample, {Term{1, {atom}}}); }

Dim new_symbol(int64_t sample, Freedom freedom, std::string name) {
  static std::atomic<uint64_t> next_serial = 1;
  const uint64_t serial = next_serial++;
  return dim_of(std::make_shared<Atom>(
      Atom{.hash = mix(7, serial), .sample = sample, .serial = serial, .freedom = freedom, .name = std::move(name)}));
}

const Atom* lone_symbol(const Dim& dim) {
  const SizeExpression* expression = DimAccess::expression(dim);
  if (expression == nullptr || expression->terms.size() != 1) return nullptr;
  const Term& term = expression->terms[0];
  const bool lone = term.coefficient == 1 && term.factors.size() == 1 && term.factors[0]->kind == Atom::Kind::Symbol;
  return lone ? term.factors[0].get() : nullptr;
}

bool same_expression(const Dim& a, const Dim& b) {
  return sample(a) == sample(b) && (DimAccess::expression(a) == DimAccess::expression(b) || hash_of(a) == hash_of(b));
}

void for_each_symbol(const Dim& dim, FunctionRef<void(const Atom&)> visit) {
  std::unordered_set<uint64_t> seen;
  for (std::vector<Dim> pending{dim}; !pending.empty();) {
    const std::vector<Term> terms = terms_of(pending.back());
    pending.pop_back();
    for (const Term& term : terms) {
      for (const AtomPtr& atom : term.factors) {
        if (!seen.insert(atom->hash).second) continue;
        if (atom->kind == Atom::Kind::Symbol) {
          visit(*atom);
        } else {
          pending.insert(pending.end(), {atom->left, atom->right});
        }
      }
    }
  }
}

Dim substitute(const Dim& dim, FunctionRef<Dim(const AtomPtr&)> replacement) {
  return Substitution(replacement).of(dim);
}

std::vector<Term> ordered_terms(const Dim& dim) {
  std::vector<Term> terms = terms_of(dim);
  for (Term& term : terms) {
    std::sort(term.factors.begin(), term.factors.end(),
              [](const AtomPtr& a, const AtomPtr& b) { return formula(*a) < formula(*b); });
  }
  std::sort(terms.begin(), terms.end(), [](const Term& a, const Term& b) {
    return std::pair(a.factors.empty(), formula(a)) < std::pair(b.factors.empty(), formula(b));
  });
  return terms;
}

std::string formula(const Atom& atom) {
  switch (atom.kind) {
    case Atom::Kind::Symbol: break;
    case Atom::Kind::FloorDivide: return message("floor((", formula(atom.left), ")/(", formula(atom.right), "))");
    case Atom::Kind::Minimum: return message("min(", formula(atom.left), ",", formula(atom.right), ")");
    case Atom::Kind::Maximum: return message("max(", formula(atom.left), ",", formula(atom.right), ")");
  }
  return atom.name;
}

std::string formula(const Dim& dim) {
  std::string text;
  for (const Term& term : ordered_terms(dim)) text += (text.empty() || term.coefficient < 0 ? "" : "+") + formula(term);
  return text;
}

}  // namespace gradcast::detail

namespace gradcast {

using namespace detail;

Dim operator+(const Dim& a, const Dim& b) {
  const int64_t size = checked_sum(sample(a), sample(b));
  if (!is_symbolic(a) && !is_symbolic(b)) return size;
  std::vector<Term> terms = terms_of(a);
  for (Term& term : terms_of(b)) terms.push_back(std::move(term));
  return DimAccess::make(size, std::move(terms));
}

Dim operator*(const Dim& a, const Dim& b) {
  const int64_t size = checked_product(sample(a), sample(b));
  if (!is_symbolic(a) && !is_symbolic(b)) return size;
  std::vector<Term> terms;
  for (const Term& left : terms_of(a)) {
    for (const Term& right : terms_of(b)) {
      Term& term = terms.emplace_back(Term{checked_product(left.coefficient, right.coefficient)});
      std::merge(left.factors.begin(), left.factors.end(), right.factors.begin(), right.factors.end(),
                 std::back_inserter(term.factors), atom_before);
    }
  }
  return DimAccess::make(size, std::move(terms));
}

Dim operator/(const Dim& a, const Dim& b) {
  const int64_t size = floor_quotient(sample(a), sample(b));
  return is_symbolic(a) || is_symbolic(b) ? floor_divide(a, b) : size;
}

Dim operator-(const Dim& a) { return a * -1; }
Dim operator-(const Dim& a, const Dim& b) { return a + -b; }
Dim operator%(const Dim& a, const Dim& b) { return a - a / b * b; }

Dim minimum(const Dim& a, const Dim& b) {
  const int64_t size = std::min(sample(a), sample(b));
  if (!is_symbolic(a) && !is_symbolic(b)) return size;
  return never_less(b, a) ? a : never_less(a, b) ? b : compound(Atom::Kind::Minimum, size, a, b);
}

Dim maximum(const Dim& a, const Dim& b) {
  const int64_t size = std::max(sample(a), sample(b));
  if (!is_symbolic(a) && !is_symbolic(b)) return size;
  return never_less(a, b) ? a : never_less(b, a) ? b : compound(Atom::Kind::Maximum, size, a, b);
}

}  // namespace gradcast
