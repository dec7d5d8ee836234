#pragma once

#include <gradcast/nn/recurrent.h>

namespace gradcast::nn {

struct CellOptions {
  bool bias = true;
};

struct RNNCellOptions {
  bool bias = true;
  Nonlinearity nonlinearity = Nonlinearity::Tanh;  ///< Or `ReLU`.
};

/// What RNNCell, LSTMCell and GRUCell have in common.
///
/// One step of a recurrent layer. Inputs are [batch, features] or [features]; an undefined state starts at zero.
class GC_API RecurrentCell : public RecurrentWeights {
 protected:
  RecurrentCell(Cell cell, int64_t input_size, int64_t hidden_size, bool bias);

  /// The next states, stacked along a new first axis.
  Tensor step(const Tensor& x, const std::vector<Tensor>& states) const;

 private:
  Cell cell_;
};

struct GC_API RNNCell : Module<RNNCell>, RecurrentCell {
  RNNCell(int64_t input_size, int64_t hidden_size, const RNNCellOptions& options = {});
  Tensor forward(const Tensor& x, const Tensor& h = {}) const { return step(x, {h})[0]; }
  GC_MEMBERS(weight_ih, weight_hh, bias_ih, bias_hh);
};

struct GC_API GRUCell : Module<GRUCell>, RecurrentCell {
  GRUCell(int64_t input_size, int64_t hidden_size, const CellOptions& options = {});
  Tensor forward(const Tensor& x, const Tensor& h = {}) const { return step(x, {h})[0]; }
  GC_MEMBERS(weight_ih, weight_hh, bias_ih, bias_hh);
};

struct GC_API LSTMCell : Module<LSTMCell>, RecurrentCell {
  LSTMCell(int64_t input_size, int64_t hidden_size, const CellOptions& options = {});
  LSTMState forward(const Tensor& x, const LSTMState& state = {}) const;
  LSTMState forward(const Tensor& x, const Tensor& h, const Tensor& c) const { return forward(x, {h, c}); }
  GC_MEMBERS(weight_ih, weight_hh, bias_ih, bias_hh);

  // The base's template cannot take a braced list, as in `cell(x, {h, c})`.
  using Module::operator();
  auto operator()(const Tensor& x, const LSTMState& state) const { return Module::operator()(x, state); }
};

}  // namespace gradcast::nn
