#pragma once

#include <gradcast/inline_vector.h>

#include <compare>
#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <memory>
#include <string>
#include <vector>

namespace gradcast {

namespace detail {
struct SizeExpression;
struct DimAccess;

/// The line of the program that evaluates a default argument of this type.
struct Place {
  Place(const char* file = __builtin_FILE(), int line = __builtin_LINE()) : file(file), line(line) {}
  const char* file;
  int line;
};

/// An operand that knows where it was written.
template <class T>
struct Placed {
  template <std::convertible_to<T> From>
  Placed(const From& value, const char* file = __builtin_FILE(), int line = __builtin_LINE())
      : value(value), place(file, line) {}
  T value;
  Place place;
};
}  // namespace detail

/// The size of an axis. Downstream of a marked input it also remembers how it was computed, so that an exported file
/// works at other sizes. Arithmetic keeps that memory; `value()` and comparisons pin the axes involved to their
/// present sizes.
class GC_API Dim {
 public:
  Dim() = default;
  template <std::integral Integer>
  Dim(Integer size) : size_(static_cast<int64_t>(size)) {}

  /// The size as a plain number, which pins it. Pass no argument: the default records the line for messages.
  int64_t value(detail::Place place = {}) const;

  friend GC_API Dim operator+(const Dim& a, const Dim& b);
  friend GC_API Dim operator-(const Dim& a, const Dim& b);
  friend GC_API Dim operator*(const Dim& a, const Dim& b);
  /// Rounds down.
  friend GC_API Dim operator/(const Dim& a, const Dim& b);
  friend GC_API Dim operator%(const Dim& a, const Dim& b);
  friend GC_API Dim operator-(const Dim& a);

 private:
  friend struct detail::DimAccess;
  int64_t size_ = 0;
  std::shared_ptr<const detail::SizeExpression> expression_;
};

/// The smaller or larger of two sizes, without pinning them.
GC_API Dim minimum(const Dim& a, const Dim& b);
GC_API Dim maximum(const Dim& a, const Dim& b);

GC_API bool operator==(const detail::Placed<Dim>& a, const detail::Placed<Dim>& b);
GC_API std::strong_ordering operator<=>(const detail::Placed<Dim>& a, const detail::Placed<Dim>& b);

/// The sizes of a tensor's axes.
class GC_API Shape : public InlineVector<Dim> {
 public:
  Shape() = default;
  Shape(std::initializer_list<Dim> sizes) : InlineVector(sizes) {}
  Shape(const std::vector<int64_t>& sizes);

  /// The number of elements.
  Dim numel() const;
  /// The sizes as plain numbers, which pins them.
  std::vector<int64_t> values(detail::Place place = {}) const;
};

GC_API bool operator==(const detail::Placed<Shape>& a, const detail::Placed<Shape>& b);

/// Printing shows the present sizes and pins nothing.
GC_API std::string to_string(const Dim& dim);
GC_API std::string to_string(const Shape& shape);
GC_API std::ostream& operator<<(std::ostream& out, const Dim& dim);
GC_API std::ostream& operator<<(std::ostream& out, const Shape& shape);

}  // namespace gradcast
