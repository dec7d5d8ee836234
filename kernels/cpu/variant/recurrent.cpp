#include "cells.h"
#include "column_sums.h"
#include "copy.h"
#include "matrix.h"
#include "product.h"

// Items of a batch are independent, so each thread takes some of them through the whole sequence.
namespace gradcast::detail::cpu {
namespace {

template <class T, Cell cell>
class Sequence {
 public:
  /// `from_input` is [time, batch, gates * hidden].
  Sequence(const KernelCall& call, const View& from_input, const View& weight, const View& bias, Scratch& scratch)
      : steps_(from_input.sizes[0]),
        batch_(from_input.sizes[1]),
        hidden_(weight.sizes[1]),
        span_(gates * hidden_),
        reverse_(call.get<Recurrence>().reverse),
        weight_(row_major<T>(weight, scratch)),
        bias_(row_major<T>(bias, scratch)),
        from_input_(row_major<T>(from_input, scratch)),
        from_hidden_(scratch.take<T>(steps_ * batch_ * span_)),
        previous_h_(scratch.take<T>(steps_ * batch_ * hidden_)),
        previous_c_(scratch.take<T>(has_c ? steps_ * batch_ * hidden_ : 0)),
        gate_rows_(even_offsets(batch_, span_, scratch)),
        state_rows_(even_offsets(batch_, hidden_, scratch)) {}

  /// Moves the row-major `state` through all steps. `y` may be null.
  void forward(T* state, T* y) const {
    Scratch scratch;
    const Panels<T> weights = Panels<T>::take(hidden_, span_, scratch);
    weights.pack(weight_, hidden_, 1, hidden_);
    for_each_step(reverse_, [&](int64_t first_row, int64_t begin, int64_t end) {
      copy_run(previous_h_ + (first_row + begin) * hidden_, state + begin * hidden_, (end - begin) * hidden_);
      if (has_c)
        copy_run(previous_c_ + (first_row + begin) * hidden_, state + (batch_ + begin) * hidden_,
                 (end - begin) * hidden_);
      Product<T>{previous_h_ + first_row * hidden_,
                 state_rows_.subspan(begin, end - begin),
                 single_segment,
                 hidden_,
                 1,
                 weights,
                 from_hidden_ + first_row * span_,
                 gate_rows_.data() + begin,
                 bias_}
          .compute();
      for (int64_t item = begin; item < end; ++item) {
        for_each_vector<T>(hidden_, [&](int64_t unit, auto count) {
          const CellState<Vec<T>> next = next_state<cell>(inputs(first_row + item, unit, count));
          store(state + item * hidden_ + unit, next.h, count);
          if (has_c) store(state + (batch_ + item) * hidden_ + unit, next.c, count);
          if (y != nullptr) store(y + (first_row + item) * hidden_ + unit, next.h, count);
        });
      }
    });
  }

  /// After `forward`. Moves the gradient in `d_state` back through all steps.
  void backward(const T* dy, T* d_state, T* d_from_input) const {
    Scratch scratch;
    const Panels<T> weights = Panels<T>::take(span_, hidden_, scratch);
    weights.pack(weight_, span_, hidden_, 1);
    for_each_step(!reverse_, [&](int64_t first_row, int64_t begin, int64_t end) {
      for (int64_t item = begin; item < end; ++item) {
        const int64_t row = first_row + item;
        for_each_vector<T>(hidden_, [&](int64_t unit, auto count) {
          T* dh = d_state + item * hidden_ + unit;
          const CellState<Vec<T>> grad{load(dh, count) + load(dy + row * hidden_ + unit, count),
                                       has_c ? load(dh + batch_ * hidden_, count) : Vec<T>(0)};
          const CellInputs<Vec<T>> d = cell_gradient<cell>(inputs(row, unit, count), grad);
          for (int gate = 0; gate < gates; ++gate) {
            store(d_from_input + row * span_ + gate * hidden_ + unit, d.from_input[gate], count);
            store(from_hidden_ + row * span_ + gate * hidden_ + unit, d.from_hidden[gate], count);
          }
          store(dh, d.h, count);
          if (has_c) store(dh + batch_ * hidden_, d.c, count);
        });
      }
      Product<T>{from_hidden_ + first_row * span_,
                 gate_rows_.subspan(begin, end - begin),
                 single_segment,
                 span_,
                 1,
                 weights,
                 d_state,
                 state_rows_.data() + begin,
                 nullptr,
                 true}
          .compute();
    });
  }

  /// After `backward`, which has replaced the hidden shares by their gradients.
  void weight_gradients(const View& d_weight, const View& d_bias) const {
    Scratch scratch;
    const int64_t rows = steps_ * batch_;
    multiply<T>({from_hidden_, d_weight.dtype, {span_, rows}, {1, span_}},
                {previous_h_, d_weight.dtype, {rows, hidden_}, {hidden_, 1}}, nullptr, d_weight);
    std::copy_n(column_sums<T>(from_hidden_, rows, span_, scratch), span_, d_bias.as<T>());
  }

 private:
  static constexpr int gates = Recurrence{cell}.gates();
  static constexpr bool has_c = cell == Cell::LSTM;

  template <class Step>
  void for_each_step(bool backwards, const Step& step) const {
    parallel_for(batch_, steps_ * span_ * (4 + hidden_ / products_per_cost), [&](int64_t begin, int64_t end) {
      for (int64_t i = 0; i < steps_; ++i) step((backwards ? steps_ - 1 - i : i) * batch_, begin, end);
    });
  }

  CellInputs<Vec<T>> inputs(int64_t row, int64_t unit, auto count) const {
    CellInputs<Vec<T>> in{};
    for (int gate = 0; gate < gates; ++gate) {
      in.from_input[gate] = load(from_input_ + row * span_ + gate * hidden_ + unit, count);
      in.from_hidden[gate] = load(from_hidden_ + row * span_ + gate * hidden_ + unit, count);
    }
    in.h = load(previous_h_ + row * hidden_ + unit, count);
    if (has_c) in.c = load(previous_c_ + row * hidden_ + unit, count);
    return in;
  }

  int64_t steps_, batch_, hidden_, span_;
  bool reverse_;
  const T *weight_, *bias_, *from_input_;
  T *from_hidden_, *previous_h_, *previous_c_;
  std::span<const int64_t> gate_rows_, state_rows_;
};

template <class T, Cell cell>
void recurrent(const KernelCall& call) {
  Scratch scratch;
  const View& x = call.in[0];
  const Sizes sizes{x.sizes[0], x.sizes[1], call.in[2].sizes[0]};
  const View from_input{scratch.take<T>(sizes[0] * sizes[1] * sizes[2]), x.dtype, sizes, row_major_strides(sizes)};
  linear(x, call.in[2], row_major<T>(call.in[4], scratch), from_input);
  copy(call.out[1], call.in[1]);
  Sequence<T, cell>(call, from_input, call.in[3], call.in[5], scratch)
      .forward(call.out[1].as<T>(), call.out[0].as<T>());
}

// Running the steps again is what lets the forward op keep nothing but its results.
template <class T, Cell cell>
void recurrent_grad(const KernelCall& call) {
  Scratch scratch;
  const Sequence<T, cell> sequence(call, call.in[0], call.in[2], call.in[3], scratch);
  const View& state = call.out[1];
  copy(state, call.in[1]);
  sequence.forward(state.as<T>(), nullptr);
  copy(state, call.in[5]);
  sequence.backward(row_major<T>(call.in[4], scratch), state.as<T>(), call.out[0].as<T>());
  sequence.weight_gradients(call.out[2], call.out[3]);
}

template <class T, bool Grad>
void for_its_cell(const KernelCall& call) {
  const auto run = [&]<Cell cell>() { (Grad ? recurrent_grad<T, cell> : recurrent<T, cell>)(call); };
  switch (call.get<Recurrence>().cell) {
    case Cell::Tanh: return run.template operator()<Cell::Tanh>();
    case Cell::ReLU: return run.template operator()<Cell::ReLU>();
    case Cell::LSTM: return run.template operator()<Cell::LSTM>();
    case Cell::GRU: return run.template operator()<Cell::GRU>();
  }
}

}  // namespace

Kernel find_kernel(RecurrentOp op, DType dtype) {
  return kernel_for<Floats>(dtype, [&]<class T>(Type<T>) -> Kernel {
    switch (op) {
      case RecurrentOp::Recurrent: return {for_its_cell<T, false>};
      case RecurrentOp::RecurrentGrad: return {for_its_cell<T, true>};
    }
    unknown_op();
  });
}

}  // namespace gradcast::detail::cpu
