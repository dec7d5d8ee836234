#include "simplify.h"

#include <algorithm>
#include <numeric>

#include "text.h"

namespace gradcast::detail {
namespace {

Polynomial compound(Atom::Kind kind, std::vector<Polynomial> operands, const Facts& facts) {
  const Range range = facts.range_of(kind, operands);
  if (range.low == range.high && std::abs(range.low) != Range::infinity) return range.low;
  return Polynomial(make_atom(kind, std::move(operands), range));
}

/// A quotient by a constant that `sum` has once, if there is one.
const AtomPtr* inner_quotient(const Polynomial& sum, int64_t outer_divisor) {
  for (const Term& term : sum.terms()) {
    const AtomPtr& atom = term.factors[0];
    if (term.coefficient != 1 || term.factors.size() != 1 || atom->kind != Atom::Kind::FloorDivide) continue;
    const Polynomial& divisor = atom->operands[1];
    if (divisor.is_constant() && divisor.constant() <= INT32_MAX / outer_divisor) return &atom;
  }
  return nullptr;
}

// The divisor is positive. Whole multiples come out of the division, so that equal quotients are spelled alike.
Polynomial floor_by_number(const Polynomial& a, int64_t divisor, const Facts& facts) {
  std::vector<Term> whole_terms, other_terms;
  for (const Term& term : a.terms()) {
    if (term.coefficient % divisor == 0) {
      whole_terms.push_back({term.coefficient / divisor, term.factors});
    } else {
      other_terms.push_back(term);
    }
  }
  const int64_t carry = floor_quotient(a.constant(), divisor);
  const Polynomial whole(whole_terms, carry), rest(other_terms, a.constant() - checked_product(carry, divisor));
  if (rest.is_constant()) return whole;
  if (const int64_t shared = std::gcd(common_factor(rest), divisor); shared > 1) {
    for (Term& term : other_terms) term.coefficient /= shared;
    return whole + floor_by_number({other_terms, rest.constant() / shared}, divisor / shared, facts);
  }
  // floor(-x / d) is -floor((x + d - 1) / d).
  if (common_factor(rest) < 0) return whole - floor_by_number(divisor - 1 - rest, divisor, facts);
  // floor((floor(x / c) + y) / d) is floor((x + c * y) / (c * d)), so a stack of strides stays one division.
  if (const AtomPtr* inner = rest.terms().size() == 1 ? inner_quotient(rest, divisor) : nullptr) {
    const Polynomial &dividend = (*inner)->operands[0], &first_divisor = (*inner)->operands[1];
    const Polynomial joined = dividend + first_divisor * rest.constant();
    return whole + floor_by_number(joined, first_divisor.constant() * divisor, facts);
  }
  return whole + compound(Atom::Kind::FloorDivide, {rest, divisor}, facts);
}

/// Whether `a` is at least as far out as `b`, towards the side that `kind` picks.
bool dominates(Atom::Kind kind, const Polynomial& a, const Polynomial& b, const Facts& facts) {
  const Range first = facts.range_of(a), second = facts.range_of(b);
  const bool is_maximum = kind == Atom::Kind::Maximum;
  // Ranges come first, since a bound such as the lowest int64 cannot be subtracted.
  const int64_t reached = is_maximum ? first.low : second.low, other = is_maximum ? second.high : first.high;
  if (reached >= other && reached != -Range::infinity && other != Range::infinity) return true;
  return facts.proves(is_maximum ? a - b : b - a);
}

/// If `sum` is an extremum of `kind` plus a constant, its two candidates.
std::optional<std::pair<Polynomial, Polynomial>> candidates_in(const Polynomial& sum, Atom::Kind kind) {
  const Atom* atom = sum.only_atom();
  if (atom == nullptr || (atom->kind != Atom::Kind::Minimum && atom->kind != Atom::Kind::Maximum)) return std::nullopt;
  const int64_t slope = sum.terms()[0].coefficient;
  if ((atom->kind == kind) != (slope > 0)) return std::nullopt;
  return std::pair(atom->operands[0] * slope + sum.constant(), atom->operands[1] * slope + sum.constant());
}

}  // namespace

Polynomial floor_of_quotient(const Polynomial& a, const Polynomial& b, const Facts& facts) {
  if (b.is_constant() && a.is_constant()) return floor_quotient(a.constant(), b.constant());
  if (b == 0) fail("a size of ", text_of(a), " is divided by zero");
  if (b.is_constant() && b.constant() < 0) return floor_of_quotient(-a, -b, facts);
  if (b.is_constant()) return floor_by_number(a, b.constant(), facts);
  if (const std::optional<Polynomial> quotient = exact_quotient(a, b)) return *quotient;
  return compound(Atom::Kind::FloorDivide, {a, b}, facts);
}

Polynomial extremum(Atom::Kind kind, const Polynomial& a, const Polynomial& b, const Facts& facts) {
  if (a.is_constant() && b.is_constant()) return (a.constant() > b.constant()) == (kind == Atom::Kind::Maximum) ? a : b;
  if (dominates(kind, a, b, facts)) return a;
  if (dominates(kind, b, a, facts)) return b;
  // max(max(n - 3, 0) - 3, 0) is max(n - 6, 0), so a stack of crops stays one maximum.
  for (const auto& [nested, other] : {std::pair(&a, &b), std::pair(&b, &a)}) {
    const auto candidates = candidates_in(*nested, kind);
    if (!candidates) continue;
    if (dominates(kind, *other, candidates->second, facts)) return extremum(kind, candidates->first, *other, facts);
    if (dominates(kind, *other, candidates->first, facts)) return extremum(kind, candidates->second, *other, facts);
  }
  const bool in_order = std::pair(a.is_constant(), text_of(a)) <= std::pair(b.is_constant(), text_of(b));
  return compound(kind, {in_order ? a : b, in_order ? b : a}, facts);
}

Polynomial choice(const Polynomial& margin, const Polynomial& if_true, const Polynomial& if_false, const Facts& facts) {
  if (if_true == if_false || facts.proves(margin)) return if_true;
  if (facts.proves(-margin - 1)) return if_false;
  const Polynomial condition = facts.reduced(margin);
  // A choice by the result of a comparison is a choice by that comparison.
  const Atom* inner = condition.only_atom();
  if (inner != nullptr && inner->kind == Atom::Kind::Choose && inner->operands[1].is_constant() &&
      inner->operands[2].is_constant()) {
    const auto outcome = [&](const Polynomial& value) {
      return (value * condition.terms()[0].coefficient + condition.constant()).constant() >= 0 ? if_true : if_false;
    };
    return choice(inner->operands[0], outcome(inner->operands[1]), outcome(inner->operands[2]), facts);
  }
  const Polynomial gain = if_true - if_false;
  if (gain == condition || gain == condition + 1) return extremum(Atom::Kind::Maximum, if_true, if_false, facts);
  if (-gain == condition || -gain == condition + 1) return extremum(Atom::Kind::Minimum, if_true, if_false, facts);
  return compound(Atom::Kind::Choose, {condition, if_true, if_false}, facts);
}

Polynomial kept_short(const Polynomial& polynomial, const Facts& facts) {
  constexpr size_t most_terms = 32, most_factors = 16;
  const std::span<const Term> terms = polynomial.terms();
  if (terms.empty() || (terms.size() <= most_terms && terms[0].factors.size() <= most_factors)) return polynomial;
  return compound(Atom::Kind::Group, {polynomial}, facts);
}

Polynomial Substitution::apply(const Polynomial& polynomial, Replace replace, const Facts& facts) {
  const auto is_done = [&](const Atom& atom) { return results_.contains(atom.hash); };
  visit_atoms(polynomial, is_done, [&](const AtomPtr& atom) {
    Polynomial result = atom->kind == Atom::Kind::Symbol ? replace(atom) : rebuilt(atom, facts);
    results_.emplace(atom->hash, std::move(result));
  });
  return assembled(polynomial, facts);
}

Polynomial Substitution::assembled(const Polynomial& polynomial, const Facts& facts) const {
  Polynomial sum = polynomial.constant();
  for (const Term& term : polynomial.terms()) {
    Polynomial product = term.coefficient;
    for (const AtomPtr& factor : term.factors) product = kept_short(product * results_.at(factor->hash), facts);
    sum = kept_short(sum + product, facts);
  }
  return sum;
}

Polynomial Substitution::rebuilt(const AtomPtr& atom, const Facts& facts) const {
  std::vector<Polynomial> in;
  for (const Polynomial& operand : atom->operands) in.push_back(assembled(operand, facts));
  if (in == atom->operands) return Polynomial(atom);
  switch (atom->kind) {
    case Atom::Kind::Symbol:
    case Atom::Kind::Group: break;
    case Atom::Kind::FloorDivide: return floor_of_quotient(in[0], in[1], facts);
    case Atom::Kind::Minimum:
    case Atom::Kind::Maximum: return extremum(atom->kind, in[0], in[1], facts);
    case Atom::Kind::Choose: return choice(in[0], in[1], in[2], facts);
  }
  return in[0];
}

}  // namespace gradcast::detail
