#include <algorithm>
#include <ostream>

#include "autograd/symbolic.h"
#include "kernels/message.h"

namespace gradcast {

using namespace detail;

namespace {

int64_t pinned(const Dim& dim, const char* use, Place place) {
  if (is_symbolic(dim)) pin(dim, message(use, " at ", place.file, ":", place.line));
  return sample(dim);
}

// The difference is all that a comparison depends on, so comparing a size with itself pins nothing.
std::strong_ordering compare(const Dim& a, const Dim& b, Place place) {
  if (is_symbolic(a) || is_symbolic(b)) pinned(a - b, "a comparison", place);
  return sample(a) <=> sample(b);
}

}  // namespace

int64_t Dim::value(Place place) const { return pinned(*this, "Dim::value()", place); }

bool operator==(const Placed<Dim>& a, const Placed<Dim>& b) { return std::is_eq(compare(a.value, b.value, a.place)); }
std::strong_ordering operator<=>(const Placed<Dim>& a, const Placed<Dim>& b) {
  return compare(a.value, b.value, a.place);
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
  for (const Dim& size : *this) sizes.push_back(pinned(size, "Shape::values()", place));
  return sizes;
}

bool operator==(const Placed<Shape>& a, const Placed<Shape>& b) {
  return std::equal(a.value.begin(), a.value.end(), b.value.begin(), b.value.end(),
                    [&](const Dim& left, const Dim& right) { return std::is_eq(compare(left, right, a.place)); });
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

bool detail::is_symbolic(const Shape& shape) {
  return std::any_of(shape.begin(), shape.end(), [](const Dim& size) { return is_symbolic(size); });
}

}  // namespace gradcast
