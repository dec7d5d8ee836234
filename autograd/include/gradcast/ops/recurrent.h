#pragma once

#include <gradcast/op_modes.h>
#include <gradcast/tensor.h>

namespace gradcast {

/// In PyTorch's layout and gate order. The biases may be undefined.
struct RecurrentWeights {
  Tensor weight_ih, weight_hh, bias_ih{}, bias_hh{};
};

struct RecurrentResult {
  Tensor output;  ///< [time, batch, hidden]
  Tensor state;
};

/// One recurrent layer in one direction over `x` of [time, batch, features]. A state is [1, batch, hidden], or for an
/// LSTM [2, batch, hidden]: h, then c. An undefined one starts at zero. Files keep the length dynamic.
GC_API RecurrentResult recurrent(Cell cell, const Tensor& x, const Tensor& state, const RecurrentWeights& weights,
                                 bool reverse = false);

}  // namespace gradcast
