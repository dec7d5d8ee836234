#include "facts.h"

#include <algorithm>

namespace gradcast::detail {
namespace {

using Kind = Atom::Kind;

Range exactly(int64_t number) { return {number, number}; }

Range range_of_quotient(Range dividend, Range divisor) {
  if (divisor.low < 0) return {};
  const int64_t least = std::max<int64_t>(divisor.low, 1), most = std::max<int64_t>(divisor.high, 1);
  Range range;
  if (dividend.low != -Range::infinity) range.low = floor_quotient(dividend.low, dividend.low < 0 ? least : most);
  if (dividend.high != Range::infinity) range.high = floor_quotient(dividend.high, dividend.high < 0 ? most : least);
  if (divisor.low == 0) range = {std::min<int64_t>(range.low, 0), std::max<int64_t>(range.high, 0)};
  return range;
}

/// A polynomial as `slope * atom + rest`.
struct Line {
  Line(const Polynomial& polynomial, const Atom& atom) {
    const auto is_atom = [&](const AtomPtr& factor) { return factor->hash == atom.hash; };
    std::vector<Term> with, without;
    int64_t alone = 0;
    for (Term term : polynomial.terms()) {
      const auto found = std::find_if(term.factors.begin(), term.factors.end(), is_atom);
      if (found == term.factors.end()) {
        without.push_back(std::move(term));
      } else if (term.factors.size() == 1) {
        alone = term.coefficient;
      } else {
        term.factors.erase(found);
        with.push_back(std::move(term));
      }
    }
    slope = {std::move(with), alone};
    rest = {std::move(without), polynomial.constant()};
  }

  Polynomial at(const Polynomial& value) const { return slope * value + rest; }

  Polynomial slope, rest;
};

// A split that must hold in both of its cases loses nothing, so it comes before one that has to guess a case. Outer
// atoms come before inner ones. A symbol helps only in a product, where its range was counted too widely.
AtomPtr atom_to_split(const Polynomial& margin) {
  AtomPtr best;
  std::pair<int, int> best_rank{-1, -1};
  for (const Term& term : margin.terms()) {
    for (const AtomPtr& atom : term.factors) {
      if (atom->kind == Kind::Symbol && term.factors.size() == 1) continue;
      const Kind lossless = term.coefficient > 0 ? Kind::Minimum : Kind::Maximum;
      const bool loses_nothing = atom->kind == lossless || atom->kind == Kind::Choose || atom->kind == Kind::Group;
      const std::pair rank(loses_nothing ? 1 : 0, atom->depth);
      if (rank <= best_rank) continue;
      best = atom;
      best_rank = rank;
    }
  }
  return best;
}

Polynomial without_common_factor(const Polynomial& margin) {
  const int64_t factor = std::abs(common_factor(margin));
  std::vector<Term> terms(margin.terms().begin(), margin.terms().end());
  for (Term& term : terms) term.coefficient /= factor;
  return {std::move(terms), floor_quotient(margin.constant(), factor)};
}

/// The two margins of one that has no common factor and is a minimum or a maximum.
struct Halves {
  Polynomial first, second;
  bool needs_both;
};

std::optional<Halves> halves_of(const Polynomial& margin) {
  const Atom* atom = margin.only_atom();
  if (atom == nullptr || (atom->kind != Kind::Minimum && atom->kind != Kind::Maximum)) return std::nullopt;
  const Line line(margin, *atom);
  const bool rises = line.slope.constant() > 0;
  return Halves{line.at(atom->operands[0]), line.at(atom->operands[1]), (atom->kind == Kind::Minimum) == rises};
}

}  // namespace

Range Facts::learnt(uint64_t hash) const {
  const auto found = ranges_.find(hash);
  return found == ranges_.end() ? Range() : found->second;
}

Range Facts::range_of(const Polynomial& polynomial, int levels) const {
  Range sum = exactly(0);
  for (const Term& term : polynomial.terms()) {
    Range product = exactly(term.coefficient);
    for (const AtomPtr& factor : term.factors) product = product * range_of(factor, levels);
    sum = sum + product;
  }
  if (polynomial.is_constant()) return exactly(std::max(polynomial.constant(), -Range::infinity));
  const int64_t factor = common_factor(polynomial);
  sum = intersection(sum, learnt(hash_of_terms(polynomial.terms(), factor)) * exactly(factor));
  return sum + exactly(polynomial.constant());
}

Range Facts::range_of(const AtomPtr& atom, int levels) const {
  const Range range = intersection(atom->range, learnt(hash_of_atom(*atom)));
  return levels == 0 ? range : intersection(range, range_of(atom->kind, atom->operands, levels - 1));
}

Range Facts::range_of(Kind kind, std::span<const Polynomial> operands, int levels) const {
  if (kind == Kind::Symbol) return {};
  const Range a = range_of(operands[kind == Kind::Choose ? 1 : 0], levels), b = range_of(operands.back(), levels);
  switch (kind) {
    case Kind::Symbol:
    case Kind::Group: break;
    case Kind::FloorDivide: return range_of_quotient(a, b);
    case Kind::Minimum: return {std::min(a.low, b.low), std::min(a.high, b.high)};
    case Kind::Maximum: return {std::max(a.low, b.low), std::max(a.high, b.high)};
    case Kind::Choose: return {std::min(a.low, b.low), std::max(a.high, b.high)};
  }
  return a;
}

bool Facts::proves(const Polynomial& margin) const {
  int steps_left = 64;
  try {
    return proves(margin, steps_left);
  } catch (const Error&) {
    return false;  // A coefficient has overflowed on the way.
  }
}

bool Facts::proves(const Polynomial& margin, int& steps_left) const {
  constexpr size_t most_terms = 96;
  const Range range = range_of(margin);
  if (range.low >= 0) return true;
  if (range.high < 0 || --steps_left < 0 || margin.terms().size() > most_terms) return false;
  const AtomPtr atom = atom_to_split(margin);
  return atom != nullptr && proves_by_cases(margin, atom, steps_left);
}

bool Facts::proves_by_cases(const Polynomial& margin, const AtomPtr& atom, int& steps_left) const {
  const Line line(margin, *atom);
  const Range slope = range_of(line.slope);
  const bool rises = slope.low >= 0, falls = slope.high <= 0;
  const auto holds = [&](const Polynomial& bound) { return proves(bound, steps_left); };
  // In this case, `known` is not negative either.
  const auto holds_in_case = [&](const Polynomial& value, const Polynomial& known) {
    return holds(line.at(value)) || holds(line.at(value) - known);
  };
  const std::vector<Polynomial>& in = atom->operands;
  switch (atom->kind) {
    case Kind::Symbol: break;
    case Kind::Group: return holds(line.at(in[0]));
    case Kind::Choose: return holds_in_case(in[1], in[0]) && holds_in_case(in[2], -in[0] - 1);
    case Kind::Minimum:
    case Kind::Maximum: {
      const bool is_maximum = atom->kind == Kind::Maximum;
      if (is_maximum ? rises : falls) return holds(line.at(in[0])) || holds(line.at(in[1]));
      const Polynomial lead = is_maximum ? in[0] - in[1] : in[1] - in[0];
      return holds_in_case(in[0], lead) && holds_in_case(in[1], -lead - 1);
    }
    case Kind::FloorDivide: {
      // The divisor times the quotient is at most the dividend, and less than one divisor below it.
      const Polynomial& divisor = in[1];
      if (range_of(divisor).low < 1 || (!rises && !falls)) break;
      const Polynomial multiple = rises ? in[0] - divisor + 1 : in[0];
      if (holds(line.slope * multiple + (line.rest + 1) * divisor - 1)) return true;
    }
  }
  const Range range = range_of(atom, levels_of_ranges);
  if (rises && range.low != -Range::infinity) return holds(line.at(range.low));
  return falls && range.high <= INT32_MAX && holds(line.at(range.high));
}

Polynomial Facts::reduced(Polynomial margin) const {
  constexpr int most_steps = 8;
  for (int step = 0; step < most_steps && !margin.is_constant(); ++step) {
    margin = without_common_factor(margin);
    const Atom* atom = margin.only_atom();
    if (atom != nullptr && atom->kind == Kind::FloorDivide && atom->operands[1].is_constant()) {
      const Polynomial &dividend = atom->operands[0], &divisor = atom->operands[1];
      const Polynomial offset = divisor * margin.constant();
      margin = margin.terms()[0].coefficient > 0 ? dividend + offset : offset + divisor - 1 - dividend;
      continue;
    }
    const std::optional<Halves> halves = halves_of(margin);
    const auto is_idle = [&](const Polynomial& half) { return proves(halves->needs_both ? half : -half - 1); };
    if (halves && is_idle(halves->first)) {
      margin = halves->second;
    } else if (halves && is_idle(halves->second)) {
      margin = halves->first;
    } else {
      break;
    }
  }
  return margin;
}

void Facts::learn(const Polynomial& margin) { learn(margin, 3); }

void Facts::learn(const Polynomial& margin, int levels) {
  if (margin.is_constant()) return;
  const Polynomial plain = without_common_factor(margin);
  const int64_t sign = common_factor(plain);
  const Range range = Range{0, Range::infinity} + exactly(plain.constant()) * exactly(-1);
  Range& known = ranges_[hash_of_terms(plain.terms(), sign)];
  known = intersection(known, range * exactly(sign));
  if (levels == 0) return;
  const std::optional<Halves> halves = halves_of(plain);
  if (!halves || !halves->needs_both) return;
  learn(reduced(halves->first), levels - 1);
  learn(reduced(halves->second), levels - 1);
}

}  // namespace gradcast::detail
