#pragma once

#include "simd.h"

// One step of each recurrent cell, and its gradient, on a register of hidden units.
namespace gradcast::detail::cpu {

/// What a step reads: each gate's share from the input and from the hidden state, and the previous state.
template <class V>
struct CellInputs {
  V from_input[4], from_hidden[4], h, c;

  V gate(int index) const { return from_input[index] + from_hidden[index]; }
};

template <class V>
struct CellState {
  V h, c;
};

/// The sigmoid, by way of the cheaper tanh. A gate needs no relative accuracy near zero.
template <class V>
V gate_of(V x) {
  return multiply_add(tanh(x * V(0.5)), V(0.5), V(0.5));
}

template <Cell cell, class V>
CellState<V> next_state(const CellInputs<V>& in) {
  if constexpr (cell == Cell::LSTM) {
    const V c = gate_of(in.gate(1)) * in.c + gate_of(in.gate(0)) * tanh(in.gate(2));
    return {gate_of(in.gate(3)) * tanh(c), c};
  } else if constexpr (cell == Cell::GRU) {
    const V fresh = tanh(in.from_input[2] + gate_of(in.gate(0)) * in.from_hidden[2]);
    return {fresh + gate_of(in.gate(1)) * (in.h - fresh), V(0)};
  } else {
    return {cell == Cell::Tanh ? tanh(in.gate(0)) : maximum(in.gate(0), V(0)), V(0)};
  }
}

/// The gradient of each of `in`, given that of the next state.
template <Cell cell, class V>
CellInputs<V> cell_gradient(const CellInputs<V>& in, const CellState<V>& grad) {
  const V one(1), zero(0);
  if constexpr (cell == Cell::LSTM) {
    const V i = gate_of(in.gate(0)), f = gate_of(in.gate(1)), g = tanh(in.gate(2)), o = gate_of(in.gate(3));
    const V squashed = tanh(f * in.c + i * g), dc = grad.c + grad.h * o * (one - squashed * squashed);
    const V di = dc * g * i * (one - i), df = dc * in.c * f * (one - f), dg = dc * i * (one - g * g);
    const V d_out = grad.h * squashed * o * (one - o);
    return {{di, df, dg, d_out}, {di, df, dg, d_out}, zero, dc * f};
  } else if constexpr (cell == Cell::GRU) {
    const V r = gate_of(in.gate(0)), z = gate_of(in.gate(1)), fresh = tanh(in.from_input[2] + r * in.from_hidden[2]);
    const V dn = grad.h * (one - z) * (one - fresh * fresh);
    const V dr = dn * in.from_hidden[2] * r * (one - r), dz = grad.h * (in.h - fresh) * z * (one - z);
    return {{dr, dz, dn, zero}, {dr, dz, dn * r, zero}, grad.h * z, zero};
  } else {
    const V h = next_state<cell>(in).h;
    const V d = cell == Cell::Tanh ? grad.h * (one - h * h) : select(h <= zero, zero, grad.h);
    return {{d, zero, zero, zero}, {d, zero, zero, zero}, zero, zero};
  }
}

}  // namespace gradcast::detail::cpu
