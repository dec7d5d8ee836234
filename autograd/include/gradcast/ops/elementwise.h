#pragma once

#include <gradcast/tensor.h>

// Operands broadcast, and their types are promoted as in PyTorch. Functions of real numbers give float32 for integers.
namespace gradcast {

Tensor neg(const Tensor& x);
Tensor exp(const Tensor& x);
Tensor log(const Tensor& x);
Tensor sqrt(const Tensor& x);
Tensor relu(const Tensor& x);
Tensor sigmoid(const Tensor& x);
Tensor tanh(const Tensor& x);

Tensor add(const Operand& a, const Operand& b);
Tensor sub(const Operand& a, const Operand& b);
Tensor mul(const Operand& a, const Operand& b);
/// True division, also of integers.
Tensor div(const Operand& a, const Operand& b);
Tensor pow(const Operand& base, const Operand& exponent);

Tensor eq(const Operand& a, const Operand& b);
Tensor ne(const Operand& a, const Operand& b);
Tensor lt(const Operand& a, const Operand& b);
Tensor le(const Operand& a, const Operand& b);
Tensor gt(const Operand& a, const Operand& b);
Tensor ge(const Operand& a, const Operand& b);
Tensor where(const Tensor& condition, const Operand& if_true, const Operand& if_false);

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
