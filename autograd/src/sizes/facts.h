#pragma once

#include <unordered_map>

#include "polynomial.h"

namespace gradcast::detail {

/// What is known of some expressions' ranges, and what follows from it. Each question takes a bounded number of steps,
/// so the answer may be "not known" for something that is true.
class Facts {
 public:
  Range range_of(const Polynomial& polynomial) const { return range_of(polynomial, levels_of_ranges); }
  /// The range of an atom that is not made yet.
  Range range_of(Atom::Kind kind, std::span<const Polynomial> operands) const {
    return range_of(kind, operands, levels_of_ranges);
  }

  /// Whether `margin` is never negative.
  bool proves(const Polynomial& margin) const;
  /// A margin that is negative in the same places, with divisions and known halves taken off: `n - 6` for
  /// `floor(n / 2) - 3`.
  Polynomial reduced(Polynomial margin) const;

  /// From now on, `margin` is taken never to be negative.
  void learn(const Polynomial& margin);
  void learn_all(const Facts& other) { ranges_.insert(other.ranges_.begin(), other.ranges_.end()); }

 private:
  /// How deep into its atoms an expression's range is computed anew. Below that, they have the range they were made
  /// with.
  static constexpr int levels_of_ranges = 1;

  Range learnt(uint64_t hash) const;
  Range range_of(const Polynomial& polynomial, int levels) const;
  Range range_of(const AtomPtr& atom, int levels) const;
  Range range_of(Atom::Kind kind, std::span<const Polynomial> operands, int levels) const;
  bool proves(const Polynomial& margin, int& steps_left) const;
  bool proves_by_cases(const Polynomial& margin, const AtomPtr& atom, int& steps_left) const;
  void learn(const Polynomial& margin, int levels);

  /// By the hash of an expression's terms, divided by their common factor.
  std::unordered_map<uint64_t, Range> ranges_;
};

}  // namespace gradcast::detail
