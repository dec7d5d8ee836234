#pragma once

#include <cmath>
#include <type_traits>

// The words that functors are written in, for single numbers. A backend overloads them for its vector type.
namespace gradcast::detail::math {

using std::exp;
using std::log;
using std::sqrt;
using std::tanh;

template <class T>
concept Number = std::is_arithmetic_v<T>;

template <Number T>
T select(bool condition, T if_true, T if_false) {
  return condition ? if_true : if_false;
}

template <Number T>
T multiply_add(T a, T b, T c) {
  return static_cast<T>(a * b + c);
}

template <Number T>
bool is_nan(T x) {
  return std::is_floating_point_v<T> && std::isnan(static_cast<double>(x));
}

/// The larger one, or NaN if either is.
template <Number T>
T maximum(T a, T b) {
  return a > b || is_nan(a) ? a : b;
}

template <Number T>
T pow(T base, T exponent) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::pow(base, exponent);
  } else {
    if constexpr (std::is_signed_v<T>) {
      if (exponent < 0) return base == 1 || base == -1 ? (exponent % 2 == 0 ? 1 : base) : 0;
    }
    T power = 1;
    for (; exponent != 0; exponent /= 2, base *= base) {
      if (exponent % 2 != 0) power *= base;
    }
    return power;
  }
}

}  // namespace gradcast::detail::math
