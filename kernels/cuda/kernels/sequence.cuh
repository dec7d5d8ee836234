#pragma once

#include "cells.h"
#include "layout.cuh"

namespace gradcast::detail::gpu {

/// What one thread does for one hidden unit of a recurrent layer. A row is one item at one time. Loops over gates have
/// a constant bound, which keeps the records in registers.
template <class T>
struct Sequence {
  using State = math::CellState<T>;
  using Record = math::CellRecord<T>;

  Sequence(const KernelCall& call, const T* record)
      : settings(call.get<Recurrence>()),
        steps(call.in[0].sizes[0]),
        batch(call.in[0].sizes[1]),
        hidden(call.in[3].sizes[1]),
        span(settings.gates() * hidden),
        gates(const_cast<T*>(record)),
        previous_h(gates + steps * batch * span),
        extra(previous_h + steps * batch * hidden) {}

  /// The row of `item` at the forward pass's `step`.
  __host__ __device__ int64_t row(int64_t step, int64_t item) const {
    return (settings.reverse ? steps - 1 - step : step) * batch + item;
  }

  /// `states` is a row-major [h or c, item, unit].
  __device__ State load_state(const T* states, int64_t item, int64_t unit) const {
    const int64_t at = item * hidden + unit;
    return {states[at], settings.cell == Cell::LSTM ? states[batch * hidden + at] : T(0)};
  }
  __device__ void store_state(T* states, int64_t item, int64_t unit, const State& state) const {
    states[item * hidden + unit] = state.h;
    if (settings.cell == Cell::LSTM) states[(batch + item) * hidden + unit] = state.c;
  }

  /// A unit's entries in one row of `span` numbers.
  __device__ void load_gates(T (&own)[4], const T* all, int64_t unit) const {
    for (int gate = 0; gate < 4; ++gate) own[gate] = gate < settings.gates() ? all[gate * hidden + unit] : T(0);
  }
  __device__ void store_gates(T* all, int64_t unit, const T (&own)[4]) const {
    for (int gate = 0; gate < 4; ++gate) {
      if (gate < settings.gates()) all[gate * hidden + unit] = own[gate];
    }
  }

  __device__ Record load_record(int64_t row, int64_t unit) const {
    Record record{{}, previous_h[row * hidden + unit], settings.gates() > 1 ? extra[row * hidden + unit] : T(0)};
    load_gates(record.gates, gates + row * span, unit);
    return record;
  }
  __device__ void store_record(int64_t row, int64_t unit, const Record& record) const {
    store_gates(gates + row * span, unit, record.gates);
    previous_h[row * hidden + unit] = record.h;
    if (settings.gates() > 1) extra[row * hidden + unit] = record.extra;
  }

  __device__ State advance(Record& record, const T* from_hidden, const State& state) const {
    if (settings.cell == Cell::LSTM) return math::advance<Cell::LSTM>(record, from_hidden, state);
    if (settings.cell == Cell::GRU) return math::advance<Cell::GRU>(record, from_hidden, state);
    if (settings.cell == Cell::Tanh) return math::advance<Cell::Tanh>(record, from_hidden, state);
    return math::advance<Cell::ReLU>(record, from_hidden, state);
  }

  __device__ math::CellGradient<T> differentiate(const Record& record, const State& grad) const {
    if (settings.cell == Cell::LSTM) return math::cell_gradient<Cell::LSTM>(record, grad);
    if (settings.cell == Cell::GRU) return math::cell_gradient<Cell::GRU>(record, grad);
    if (settings.cell == Cell::Tanh) return math::cell_gradient<Cell::Tanh>(record, grad);
    return math::cell_gradient<Cell::ReLU>(record, grad);
  }

  Recurrence settings;
  int64_t steps, batch, hidden, span;
  T *gates, *previous_h, *extra;  // The parts of the record.
};

}  // namespace gradcast::detail::gpu
