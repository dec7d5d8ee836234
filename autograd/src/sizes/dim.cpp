#include <algorithm>
#include <ostream>

#include "environment.h"

// The public face of a size.
namespace gradcast {

using namespace detail;

namespace {

bool are_plain(const Dim& a, const Dim& b) {
  return DimAccess::expression(a) == nullptr && DimAccess::expression(b) == nullptr;
}

/// The size that is `sample` at present, and what `compute` makes of the two expressions everywhere.
template <class Compute>
[[gnu::noinline]] Dim symbolic_result(int64_t sample, const Dim& a, const Dim& b, const Compute& compute) {
  const auto lock = lock_environments();
  const std::shared_ptr<ShapeEnvironment> environment = ShapeEnvironment::of(a, b);
  const Polynomial left = environment->resolved(polynomial_of(a)), right = environment->resolved(polynomial_of(b));
  return dim_of(sample, compute(left, right, *environment), environment);
}

Dim symbolic_extremum(Atom::Kind kind, int64_t sample, const Dim& a, const Dim& b) {
  return symbolic_result(sample, a, b, [&](const Polynomial& x, const Polynomial& y, ShapeEnvironment& environment) {
    return extremum(kind, x, y, environment.facts());
  });
}

int64_t pinned_at(const Dim& size, const char* use, Place place) {
  return is_symbolic(size) ? pin(size, message(use, " at ", place.file, ":", place.line)) : sample(size);
}

// The difference is all that a comparison depends on, so comparing a size with itself pins nothing.
std::strong_ordering compare_at(const Dim& a, const Dim& b, Place place) {
  if (!are_plain(a, b)) pinned_at(a - b, "a comparison", place);
  return sample(a) <=> sample(b);
}

}  // namespace

Dim operator+(const Dim& a, const Dim& b) {
  const int64_t sum = checked_sum(sample(a), sample(b));
  if (are_plain(a, b)) return sum;
  return symbolic_result(sum, a, b, [](const Polynomial& x, const Polynomial& y, ShapeEnvironment&) { return x + y; });
}

Dim operator*(const Dim& a, const Dim& b) {
  const int64_t product = checked_product(sample(a), sample(b));
  if (are_plain(a, b)) return product;
  return symbolic_result(product, a, b,
                         [](const Polynomial& x, const Polynomial& y, ShapeEnvironment&) { return x * y; });
}

Dim operator/(const Dim& a, const Dim& b) {
  const int64_t quotient = floor_quotient(sample(a), sample(b));
  if (are_plain(a, b)) return quotient;
  return symbolic_result(quotient, a, b, [&](const Polynomial& x, const Polynomial& y, ShapeEnvironment& environment) {
    if (!y.is_constant()) {
      const Polynomial distance_from_zero = extremum(Atom::Kind::Maximum, y, -y, environment.facts());
      environment.record(distance_from_zero - 1, ConditionKind::Requirement, [] { return "a division of sizes"; });
    }
    return floor_of_quotient(x, y, environment.facts());
  });
}

Dim operator-(const Dim& a) { return a * -1; }
Dim operator-(const Dim& a, const Dim& b) { return a + -b; }
Dim operator%(const Dim& a, const Dim& b) { return a - a / b * b; }

Dim minimum(const Dim& a, const Dim& b) {
  const int64_t least = std::min(sample(a), sample(b));
  return are_plain(a, b) ? least : symbolic_extremum(Atom::Kind::Minimum, least, a, b);
}

Dim maximum(const Dim& a, const Dim& b) {
  const int64_t most = std::max(sample(a), sample(b));
  return are_plain(a, b) ? most : symbolic_extremum(Atom::Kind::Maximum, most, a, b);
}

int64_t Dim::value(Place place) const { return pinned_at(*this, "Dim::value()", place); }

bool operator==(const Placed<Dim>& a, const Placed<Dim>& b) {
  return std::is_eq(compare_at(a.value, b.value, a.place));
}
std::strong_ordering operator<=>(const Placed<Dim>& a, const Placed<Dim>& b) {
  return compare_at(a.value, b.value, a.place);
}

Shape::Shape(const std::vector<int64_t>& sizes) {
  for (int64_t size : sizes) push_back(size);
}

Dim Shape::numel() const {
  Dim count = 1;
  for (const Dim& size : *this) count = count * size;
  return count;
}

std::vector<int64_t> Shape::values(Place place) const {
  std::vector<int64_t> sizes;
  for (const Dim& size : *this) sizes.push_back(pinned_at(size, "Shape::values()", place));
  return sizes;
}

bool operator==(const Placed<Shape>& a, const Placed<Shape>& b) {
  return std::equal(a.value.begin(), a.value.end(), b.value.begin(), b.value.end(),
                    [&](const Dim& left, const Dim& right) { return std::is_eq(compare_at(left, right, a.place)); });
}

std::string to_string(const Dim& dim) { return std::to_string(sample(dim)); }
std::string to_string(const Shape& shape) { return message(samples(shape)); }
std::ostream& operator<<(std::ostream& out, const Dim& dim) { return out << sample(dim); }
std::ostream& operator<<(std::ostream& out, const Shape& shape) { return out << to_string(shape); }

Sizes detail::samples(const Shape& shape) {
  Sizes sizes;
  for (const Dim& size : shape) sizes.push_back(sample(size));
  return sizes;
}

Shape detail::shape_of(const Sizes& sizes) {
  Shape shape;
  for (int64_t size : sizes) shape.push_back(size);
  return shape;
}

Shape detail::shape_of(const std::vector<Dim>& sizes) {
  Shape shape;
  for (const Dim& size : sizes) shape.push_back(size);
  return shape;
}

}  // namespace gradcast
