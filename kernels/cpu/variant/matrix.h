#pragma once

#include "variant.h"

namespace gradcast::detail::cpu {

/// `c = a b + bias` over the leading axes, to which `a` and `b` broadcast. `c` is row-major; `bias` may be null.
template <class T>
void multiply(const View& a, const View& b, const T* bias, const View& c);

/// `y = x weight^T + bias` for a row-major `y`.
template <class T>
void linear(const View& x, const View& weight, const T* bias, const View& y);

}  // namespace gradcast::detail::cpu
