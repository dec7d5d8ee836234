#pragma once

#include "kernels/op_kind.h"
#include "scalar_math.h"

// The formula of each elementwise op, written once for numbers and vectors and for every backend.
// `visit_functor` calls `use(domain, formula)`.
namespace gradcast::detail::math {

struct Floats {
  template <class T>
  static constexpr bool has = std::is_floating_point_v<T>;
};

struct Numbers {
  template <class T>
  static constexpr bool has = !std::is_same_v<T, bool>;
};

struct AllTypes {
  template <class T>
  static constexpr bool has = true;
};

template <class V>
V sigmoid(V x) {
  return V(1) / (V(1) + exp(-x));
}

template <class Use>
auto visit_functor(UnaryOp op, Use use) {
  switch (op) {
    case UnaryOp::Neg: return use(Numbers{}, [](auto x) { return -x; });
    case UnaryOp::Exp: return use(Floats{}, [](auto x) { return exp(x); });
    case UnaryOp::Log: return use(Floats{}, [](auto x) { return log(x); });
    case UnaryOp::Sqrt: return use(Floats{}, [](auto x) { return sqrt(x); });
    case UnaryOp::Relu: return use(Numbers{}, []<class V>(V x) { return select(x <= V(0), V(0), x); });
    case UnaryOp::Sigmoid: return use(Floats{}, [](auto x) { return sigmoid(x); });
    case UnaryOp::Tanh: return use(Floats{}, [](auto x) { return tanh(x); });
  }
  unknown_op();
}

template <class Use>
auto visit_functor(BinaryOp op, Use use) {
  switch (op) {
    case BinaryOp::Add: return use(Numbers{}, [](auto a, auto b) { return a + b; });
    case BinaryOp::Sub: return use(Numbers{}, [](auto a, auto b) { return a - b; });
    case BinaryOp::Mul: return use(Numbers{}, [](auto a, auto b) { return a * b; });
    case BinaryOp::Div: return use(Floats{}, [](auto a, auto b) { return a / b; });
    case BinaryOp::Pow: return use(Numbers{}, [](auto a, auto b) { return pow(a, b); });
    case BinaryOp::ReluGrad: return use(Floats{}, []<class V>(V grad, V y) { return select(y <= V(0), V(0), grad); });
    case BinaryOp::SigmoidGrad: return use(Floats{}, []<class V>(V grad, V y) { return grad * y * (V(1) - y); });
    case BinaryOp::TanhGrad: return use(Floats{}, []<class V>(V grad, V y) { return grad * (V(1) - y * y); });
  }
  unknown_op();
}

}  // namespace gradcast::detail::math
