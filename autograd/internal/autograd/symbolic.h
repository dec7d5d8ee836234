#pragma once

#include <gradcast/dim.h>

#include <optional>
#include <unordered_map>

#include "kernels/function_ref.h"
#include "kernels/op_kind.h"
#include "kernels/view.h"

// The expressions behind `Dim`: polynomials in atoms, in a normal form so that equal sizes compare equal.
namespace gradcast::detail {

/// How free an input's axis is. When two axes must be equal, the less free one follows the other.
enum class Freedom : uint8_t {
  Follows,  ///< Fixed at the sample's size, unless an op ties it to a dynamic axis.
  Leading,  ///< Axis 0 of a marked input: the batch, if that input turns out to be the first.
  Dynamic,
};

struct Atom {
  enum class Kind : uint8_t { Symbol, FloorDivide, Minimum, Maximum };

  Kind kind = Kind::Symbol;
  uint64_t hash = 0;
  int depth = 0;
  int64_t sample = 0;
  Dim left{}, right{};

  // Symbols only.
  uint64_t serial = 0;
  Freedom freedom = Freedom::Follows;
  std::string name{};
  mutable std::optional<Dim> binding{};  ///< What an op has since required it to equal.
  mutable std::string reason{};
};
using AtomPtr = std::shared_ptr<const Atom>;

struct Term {
  int64_t coefficient = 0;
  std::vector<AtomPtr> factors{};
};

struct SizeExpression {
  std::vector<Term> terms;
};

struct DimAccess {
  static int64_t size(const Dim& dim) { return dim.size_; }
  static const SizeExpression* expression(const Dim& dim) { return dim.expression_.get(); }
  static Dim make(int64_t size, std::vector<Term> terms);
};

/// The present size, without pinning. Only for checks and for decisions that hold at every size.
inline int64_t sample(const Dim& dim) { return DimAccess::size(dim); }
inline bool is_symbolic(const Dim& dim) { return DimAccess::expression(dim) != nullptr; }
Sizes samples(const Shape& shape);
Shape shape_of(const Sizes& sizes);
Shape shape_of(const std::vector<Dim>& sizes);
bool is_symbolic(const Shape& shape);

Dim new_symbol(int64_t sample, Freedom freedom, std::string name);
Dim dim_of(const AtomPtr& atom);
/// The symbol that `dim` consists of, or null.
const Atom* lone_symbol(const Dim& dim);
bool same_expression(const Dim& a, const Dim& b);
/// Calls `visit` once for each symbol in `dim`.
void for_each_symbol(const Dim& dim, FunctionRef<void(const Atom&)> visit);
/// `dim` with each symbol replaced, simplified again.
Dim substitute(const Dim& dim, FunctionRef<Dim(const AtomPtr&)> replacement);
/// The formula, such as "2*batch+1". Its terms are in alphabetical order.
std::string formula(const Dim& dim);
std::string formula(const Atom& atom);
/// The terms in the order of `formula`, which is the same in every run.
std::vector<Term> ordered_terms(const Dim& dim);

// What ops learn about sizes.

/// `dim` after everything that has been required of its symbols.
Dim current(const Dim& dim);
/// Fixes every axis that `dim` depends on. `reason` completes "the axis was fixed by ...".
void pin(const Dim& dim, const std::string& reason);
/// Why a symbol no longer stands for itself.
std::string binding_reason(const Dim& symbol);
/// Whether `dim` may differ from its sample in an exported file.
bool is_dynamic(const Dim& dim);
/// Whether `a` and `b` are equal at every size.
bool always_equal(const Dim& a, const Dim& b);
/// Records that `op` needs two sizes to be equal, and returns false if their samples are not.
[[nodiscard]] bool require_equal(OpKind op, const Dim& a, const Dim& b);
[[nodiscard]] bool require_equal(OpKind op, const Shape& a, const Shape& b);
/// The size that `a` and `b` broadcast to, if they do.
std::optional<Dim> broadcast(OpKind op, const Dim& a, const Dim& b);
/// The shape that `a` and `b` broadcast to; an error if they do not.
Shape broadcast(OpKind op, const Shape& a, const Shape& b);

}  // namespace gradcast::detail
