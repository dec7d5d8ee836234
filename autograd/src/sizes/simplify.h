#pragma once

#include "facts.h"

// The functions of sizes that make atoms, each in the simplest form that the facts allow.
namespace gradcast::detail {

Polynomial floor_of_quotient(const Polynomial& a, const Polynomial& b, const Facts& facts);
/// `kind` is `Minimum` or `Maximum`.
Polynomial extremum(Atom::Kind kind, const Polynomial& a, const Polynomial& b, const Facts& facts);
Polynomial choice(const Polynomial& margin, const Polynomial& if_true, const Polynomial& if_false, const Facts& facts);
/// `polynomial`, as one atom if it is so long that sums and products of it would get slow.
Polynomial kept_short(const Polynomial& polynomial, const Facts& facts);

/// Gives symbols other values, and simplifies again what contains them. It remembers each atom's result.
class Substitution {
 public:
  using Replace = FunctionRef<Polynomial(const AtomPtr&)>;

  Polynomial apply(const Polynomial& polynomial, Replace replace, const Facts& facts);

 private:
  /// Each of the polynomial's atoms has its result by now.
  Polynomial assembled(const Polynomial& polynomial, const Facts& facts) const;
  Polynomial rebuilt(const AtomPtr& atom, const Facts& facts) const;

  std::unordered_map<uint64_t, Polynomial> results_;
};

}  // namespace gradcast::detail
