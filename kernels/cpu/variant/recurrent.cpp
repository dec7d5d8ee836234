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
  /// `from_input` is [time, batch, gates * hidden]. `forward` fills `record`, and `backward` reads it.
  Sequence(const KernelCall& call, const View& from_input, const View& weight, T* record, Scratch& scratch)
      : steps_(from_input.sizes[0]),
        batch_(from_input.sizes[1]),
        hidden_(weight.sizes[1]),
        span_(gates * hidden_),
        reverse_(call.get<Recurrence>().reverse),
        weight_(row_major<T>(weight, scratch)),
        from_input_(row_major<T>(from_input, scratch)),
        from_hidden_(record),
        previous_h_(from_hidden_ + steps_ * batch_ * span_),
        previous_c_(previous_h_ + steps_ * batch_ * hidden_),
        gate_rows_(even_offsets(batch_, span_, scratch)),
        state_rows_(even_offsets(batch_, hidden_, scratch)) {}

  /// Moves the row-major `state` through all steps.
  void forward(const T* bias, T* state, T* y) const {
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
                 bias}
          .compute();
      for (int64_t item = begin; item < end; ++item) {
        for_each_vector<T>(hidden_, [&](int64_t unit, auto count) {
          const CellState<Vec<T>> next = next_state<cell>(inputs(first_row + item, unit, count));
          store(state + item * hidden_ + unit, next.h, count);
          if (has_c) store(state + (batch_ + item) * hidden_ + unit, next.c, count);
          store(y + (first_row + item) * hidden_ + unit, next.h, count);
        });
      }
    });
  }

  /// Moves the gradient in the second output back through all steps, and fills the other outputs.
  void backward(const T* dy, std::span<const View> out) const {
    Scratch scratch;
    const int64_t rows = steps_ * batch_;
    T *d_from_input = out[0].as<T>(), *d_state = out[1].as<T>();
    // Only a GRU treats a gate's two shares differently.
    T* d_from_hidden = cell == Cell::GRU ? scratch.take<T>(rows * span_) : d_from_input;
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
            if (cell == Cell::GRU)
              store(d_from_hidden + row * span_ + gate * hidden_ + unit, d.from_hidden[gate], count);
          }
          store(dh, d.h, count);
          if (has_c) store(dh + batch_ * hidden_, d.c, count);
        });
      }
      Product<T>{d_from_hidden + first_row * span_,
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
    multiply<T>({d_from_hidden, dtype_of<T>(), {span_, rows}, {1, span_}},
                {previous_h_, dtype_of<T>(), {rows, hidden_}, {hidden_, 1}}, nullptr, out[2]);
    std::copy_n(column_sums<T>(d_from_hidden, rows, span_, scratch), span_, out[3].as<T>());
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
  const T *weight_, *from_input_;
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
  const T* bias = row_major<T>(call.in[5], scratch);
  Sequence<T, cell>(call, from_input, call.in[3], call.out[2].as<T>(), scratch)
      .forward(bias, call.out[1].as<T>(), call.out[0].as<T>());
}

template <class T, Cell cell>
void recurrent_grad(const KernelCall& call) {
  Scratch scratch;
  const T* dy = row_major<T>(call.in[4], scratch);
  T* record = const_cast<T*>(row_major<T>(call.in[6], scratch));
  copy(call.out[1], call.in[5]);
  Sequence<T, cell>(call, call.in[0], call.in[2], record, scratch).backward(dy, call.out);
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
