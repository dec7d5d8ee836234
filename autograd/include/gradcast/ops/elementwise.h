#pragma once

#include <gradcast/tensor.h>

#include <optional>

// Operands broadcast, and their types are promoted as in PyTorch. Functions of real numbers give float32 for integers.
namespace gradcast {

Tensor neg(const Tensor& x);
Tensor exp(const Tensor& x);
Tensor log(const Tensor& x);
Tensor sqrt(const Tensor& x);
Tensor rsqrt(const Tensor& x);
Tensor square(const Tensor& x);
Tensor reciprocal(const Tensor& x);
Tensor abs(const Tensor& x);
Tensor sign(const Tensor& x);
Tensor floor(const Tensor& x);
Tensor ceil(const Tensor& x);
Tensor trunc(const Tensor& x);
/// Halves go to the even neighbour.
Tensor round(const Tensor& x);
Tensor log2(const Tensor& x);
Tensor log10(const Tensor& x);
Tensor log1p(const Tensor& x);
Tensor expm1(const Tensor& x);
Tensor erf(const Tensor& x);
Tensor sin(const Tensor& x);
Tensor cos(const Tensor& x);
Tensor tan(const Tensor& x);
Tensor asin(const Tensor& x);
Tensor acos(const Tensor& x);
Tensor atan(const Tensor& x);
Tensor sinh(const Tensor& x);
Tensor cosh(const Tensor& x);
Tensor tanh(const Tensor& x);
Tensor asinh(const Tensor& x);
Tensor acosh(const Tensor& x);
Tensor atanh(const Tensor& x);

Tensor add(const Operand& a, const Operand& b);
Tensor sub(const Operand& a, const Operand& b);
Tensor mul(const Operand& a, const Operand& b);
/// True division, also of integers.
Tensor div(const Operand& a, const Operand& b);
Tensor pow(const Operand& base, const Operand& exponent);
Tensor atan2(const Operand& y, const Operand& x);
/// `start + weight * (end - start)`.
Tensor lerp(const Tensor& start, const Tensor& end, const Operand& weight);

// For integers, a zero divisor and a quotient that overflows are errors.
Tensor floor_divide(const Operand& a, const Operand& b);
Tensor trunc_divide(const Operand& a, const Operand& b);
/// Has the sign of `b`. This is what `%` gives.
Tensor remainder(const Operand& a, const Operand& b);
/// Has the sign of `a`.
Tensor fmod(const Operand& a, const Operand& b);

/// Equal operands share the gradient.
Tensor minimum(const Operand& a, const Operand& b);
Tensor maximum(const Operand& a, const Operand& b);
/// Either bound may be `{}`. An element on a bound keeps its gradient.
Tensor clamp(const Tensor& x, const std::optional<Operand>& min, const std::optional<Operand>& max = {});

Tensor eq(const Operand& a, const Operand& b);
Tensor ne(const Operand& a, const Operand& b);
Tensor lt(const Operand& a, const Operand& b);
Tensor le(const Operand& a, const Operand& b);
Tensor gt(const Operand& a, const Operand& b);
Tensor ge(const Operand& a, const Operand& b);
Tensor where(const Tensor& condition, const Operand& if_true, const Operand& if_false);
Tensor masked_fill(const Tensor& x, const Tensor& mask, const Operand& value);

Tensor logical_not(const Tensor& x);
Tensor logical_and(const Tensor& a, const Tensor& b);
Tensor logical_or(const Tensor& a, const Tensor& b);
Tensor logical_xor(const Tensor& a, const Tensor& b);
Tensor isnan(const Tensor& x);
Tensor isinf(const Tensor& x);
Tensor isfinite(const Tensor& x);

// These take bool tensors only.
Tensor operator~(const Tensor& x);
Tensor operator&(const Tensor& a, const Tensor& b);
Tensor operator|(const Tensor& a, const Tensor& b);
Tensor operator^(const Tensor& a, const Tensor& b);

/// Two operands of which at least one is a tensor.
template <class A, class B>
concept TensorOperands = (std::derived_from<A, Tensor> && std::convertible_to<B, Operand>) ||
                         (std::derived_from<B, Tensor> && std::convertible_to<A, Operand>);

// clang-format off
inline Tensor operator-(const Tensor& x) { return neg(x); }
template <class A, class B> requires TensorOperands<A, B> Tensor operator+(const A& a, const B& b) { return add(a, b); }
template <class A, class B> requires TensorOperands<A, B> Tensor operator-(const A& a, const B& b) { return sub(a, b); }
template <class A, class B> requires TensorOperands<A, B> Tensor operator*(const A& a, const B& b) { return mul(a, b); }
template <class A, class B> requires TensorOperands<A, B> Tensor operator/(const A& a, const B& b) { return div(a, b); }
template <class A, class B> requires TensorOperands<A, B> Tensor operator%(const A& a, const B& b) { return remainder(a, b); }
template <class A, class B> requires TensorOperands<A, B> Tensor operator==(const A& a, const B& b) { return eq(a, b); }
template <class A, class B> requires TensorOperands<A, B> Tensor operator!=(const A& a, const B& b) { return ne(a, b); }
template <class A, class B> requires TensorOperands<A, B> Tensor operator<(const A& a, const B& b) { return lt(a, b); }
template <class A, class B> requires TensorOperands<A, B> Tensor operator<=(const A& a, const B& b) { return le(a, b); }
template <class A, class B> requires TensorOperands<A, B> Tensor operator>(const A& a, const B& b) { return gt(a, b); }
template <class A, class B> requires TensorOperands<A, B> Tensor operator>=(const A& a, const B& b) { return ge(a, b); }

// `a += b` is `a = a + b`: it points this one handle at a new value. Slots change through `assign` instead.
template <std::same_as<Tensor> T> Tensor& operator+=(T& a, const Operand& b) { return a = add(a, b); }
template <std::same_as<Tensor> T> Tensor& operator-=(T& a, const Operand& b) { return a = sub(a, b); }
template <std::same_as<Tensor> T> Tensor& operator*=(T& a, const Operand& b) { return a = mul(a, b); }
template <std::same_as<Tensor> T> Tensor& operator/=(T& a, const Operand& b) { return a = div(a, b); }
// clang-format on

}  // namespace gradcast
