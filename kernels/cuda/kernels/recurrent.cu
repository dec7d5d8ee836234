#include "columns.cuh"
#include "functors.h"
#include "matrix.cuh"
#include "sequence.cuh"

// Items of a batch are independent, so in a small layer a block takes one through the whole sequence, with a thread for
// each gate of each unit. A larger layer takes a product and a launch for each step.
namespace gradcast::detail::gpu {
namespace {

constexpr int most_block_span = 512;

// A block reads all the weights at each step. Beyond this size, that takes longer than two launches.
template <class T>
bool fits_one_block(const Sequence<T>& s) {
  return s.span <= most_block_span && s.span * s.hidden * sizeof(T) <= (256 << 10);
}

/// The product of `vector` and the column of a matrix whose rows are `step` apart.
template <class T>
__device__ T column_dot(const T* vector, const T* column, int length, int step) {
  constexpr int at_once = 16;  // Loads in flight.
  T sums[4]{};
  int k = 0;
  for (; k + at_once <= length; k += at_once) {
    for (int i = 0; i < at_once; ++i) sums[i % 4] += vector[k + i] * column[(k + i) * step];
  }
  for (; k < length; ++k) sums[0] += vector[k] * column[k * step];
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

template <class T>
struct ForwardPass {
  /// Completes a row of the record, whose gates arrive as the input's product. `products` are the hidden state's.
  __device__ math::CellState<T> step(int64_t row, int64_t unit, math::CellRecord<T> record, const T* products,
                                     const math::CellState<T>& state) const {
    T from_hidden[4], input_bias[4], hidden_bias[4];
    s.load_gates(from_hidden, products, unit);
    s.load_gates(input_bias, bias_ih, unit);
    s.load_gates(hidden_bias, bias_hh, unit);
    for (int gate = 0; gate < 4; ++gate) {
      record.gates[gate] += input_bias[gate];
      from_hidden[gate] += hidden_bias[gate];
    }
    const math::CellState<T> next = s.advance(record, from_hidden, state);
    s.store_record(row, unit, record);
    y[row * s.hidden + unit] = next.h;
    return next;
  }

  Sequence<T> s;
  const T *bias_ih, *bias_hh;
  T *y, *states;
};

template <class T>
void forward_in_blocks(const ForwardPass<T>& pass, const View& weight_hh) {
  const T* weight = row_major<T>(transposed(weight_hh));
  launch(as_int(pass.s.batch), static_cast<unsigned>(pass.s.span), [=] __device__() {
    __shared__ T h[most_block_span], products[most_block_span];
    const Sequence<T>& s = pass.s;
    const int own = static_cast<int>(threadIdx.x), hidden = static_cast<int>(s.hidden);
    math::CellState<T> state{};
    if (own < hidden) state = s.load_state(pass.states, blockIdx.x, own);
    for (int64_t step = 0; step < s.steps; ++step) {
      const int64_t row = s.row(step, blockIdx.x);
      math::CellRecord<T> record{};
      if (own < hidden) {
        s.load_gates(record.gates, s.gates + row * s.span, own);  // These arrive during the product.
        h[own] = state.h;
      }
      __syncthreads();
      products[own] = column_dot(h, weight + own, hidden, static_cast<int>(s.span));
      __syncthreads();
      if (own < hidden) state = pass.step(row, own, record, products, state);
    }
    if (own < hidden) s.store_state(pass.states, blockIdx.x, own, state);
  });
}

template <class T>
void forward_by_steps(const ForwardPass<T>& pass, const View& weight_hh) {
  const int64_t batch = pass.s.batch, hidden = pass.s.hidden, span = pass.s.span;
  const View weight = transposed(view_of(row_major<T>(weight_hh), {span, hidden}));
  const Box<2> units({batch, hidden});
  T* products = scratch<T>(batch * span);
  for (int64_t step = 0; step < pass.s.steps; ++step) {
    multiply(view_of(pass.states, {batch, hidden}), weight, view_of(products, {batch, span}));
    for_each_index(units.count(), [=] __device__(int64_t position) {
      const Sequence<T>& s = pass.s;
      const auto [item, unit] = units(position);
      const int64_t row = s.row(step, item);
      math::CellRecord<T> record{};
      s.load_gates(record.gates, s.gates + row * span, unit);
      s.store_state(pass.states, item, unit,
                    pass.step(row, unit, record, products + item * span, s.load_state(pass.states, item, unit)));
    });
  }
}

template <class T>
void recurrent(const KernelCall& call) {
  const Sequence<T> s(call, call.out[2].as<T>());
  multiply_rows(call.in[0], transposed(call.in[2]), view_of(s.gates, {s.steps, s.batch, s.span}));
  copy(call.out[1], call.in[1]);
  const ForwardPass<T> pass{s, row_major<T>(call.in[4]), row_major<T>(call.in[5]), call.out[0].as<T>(),
                            call.out[1].as<T>()};
  fits_one_block(s) ? forward_in_blocks(pass, call.in[3]) : forward_by_steps(pass, call.in[3]);
}

template <class T>
struct BackwardPass {
  __device__ math::CellGradient<T> step(int64_t row, int64_t unit, const math::CellRecord<T>& record,
                                        const math::CellState<T>& grad) const {
    const math::CellGradient<T> d = s.differentiate(record, grad);
    s.store_gates(d_from_input + row * s.span, unit, d.from_input);
    if (d_from_hidden != d_from_input) s.store_gates(d_from_hidden + row * s.span, unit, d.from_hidden);
    return d;
  }

  Sequence<T> s;
  const T *weight, *dy;
  T *d_from_input, *d_from_hidden, *d_states;
};

template <class T>
void backward_in_blocks(const BackwardPass<T>& pass) {
  launch(as_int(pass.s.batch), static_cast<unsigned>(pass.s.span), [=] __device__() {
    __shared__ T d_gates[most_block_span], products[most_block_span];
    const Sequence<T>& s = pass.s;
    const int own = static_cast<int>(threadIdx.x), hidden = static_cast<int>(s.hidden);
    const int unit = own % hidden, gate_start = own - unit;
    math::CellState<T> grad{};
    math::CellRecord<T> record{};
    T dy = 0;
    const auto fetch = [&](int64_t step) {
      record = s.load_record(s.row(step, blockIdx.x), own);
      dy = pass.dy[s.row(step, blockIdx.x) * hidden + own];
    };
    if (own < hidden) {
      grad = s.load_state(pass.d_states, blockIdx.x, own);
      fetch(s.steps - 1);
    }
    for (int64_t step = s.steps - 1; step >= 0; --step) {
      if (own < hidden) {
        const math::CellGradient<T> d = pass.step(s.row(step, blockIdx.x), own, record, {grad.h + dy, grad.c});
        s.store_gates(d_gates, own, d.from_hidden);
        grad = d.state;
        if (step > 0) fetch(step - 1);  // This arrives during the product.
      }
      __syncthreads();
      products[own] = column_dot(d_gates + gate_start, pass.weight + gate_start * hidden + unit, hidden, hidden);
      __syncthreads();
      for (int at = own; own < hidden && at < s.span; at += hidden) grad.h += products[at];
    }
    if (own < hidden) s.store_state(pass.d_states, blockIdx.x, own, grad);
  });
}

template <class T>
void backward_by_steps(const BackwardPass<T>& pass) {
  const int64_t batch = pass.s.batch, hidden = pass.s.hidden, span = pass.s.span;
  const Box<2> units({batch, hidden});
  for (int64_t step = pass.s.steps - 1; step >= 0; --step) {
    for_each_index(units.count(), [=] __device__(int64_t position) {
      const Sequence<T>& s = pass.s;
      const auto [item, unit] = units(position);
      const int64_t row = s.row(step, item);
      math::CellState<T> grad = s.load_state(pass.d_states, item, unit);
      grad.h += pass.dy[row * hidden + unit];
      s.store_state(pass.d_states, item, unit, pass.step(row, unit, s.load_record(row, unit), grad).state);
    });
    multiply(view_of(pass.d_from_hidden + pass.s.row(step, 0) * span, {batch, span}),
             view_of(pass.weight, {span, hidden}), view_of(pass.d_states, {batch, hidden}), true);
  }
}

template <class T>
void recurrent_grad(const KernelCall& call) {
  if (call.out[0].count() == 0) {
    zero(call.out[2]);
    return zero(call.out[3]);
  }
  const Sequence<T> s(call, row_major<T>(call.in[8]));
  const int64_t rows = s.steps * s.batch;
  T* d_from_input = call.out[0].as<T>();
  // Only a GRU treats a gate's two shares differently.
  T* d_from_hidden = s.settings.cell == Cell::GRU ? scratch<T>(rows * s.span) : d_from_input;
  copy(call.out[1], call.in[7]);
  const BackwardPass<T> pass{
      s, row_major<T>(call.in[3]), row_major<T>(call.in[6]), d_from_input, d_from_hidden, call.out[1].as<T>()};
  fits_one_block(s) ? backward_in_blocks(pass) : backward_by_steps(pass);
  multiply(transposed(view_of(d_from_hidden, {rows, s.span})), view_of(s.previous_h, {rows, s.hidden}), call.out[2]);
  sum_matrix_columns(d_from_hidden, rows, s.span, call.out[3].as<T>());
}

}  // namespace

Kernel find_kernel(RecurrentOp op, DType dtype) {
  return kernel_for<math::Floats>(dtype, [&]<class T>(Type<T>) -> Kernel {
    switch (op) {
      case RecurrentOp::Recurrent: return {recurrent<T>};
      case RecurrentOp::RecurrentGrad: return {recurrent_grad<T>};
    }
    unknown_op();
  });
}

}  // namespace gradcast::detail::gpu
