#pragma once

#include <gradcast/nn/activation.h>
#include <gradcast/nn/attention.h>
#include <gradcast/nn/dropout.h>
#include <gradcast/nn/norm.h>
#include <gradcast/nn/sequential.h>

namespace gradcast::nn {

struct TransformerEncoderLayerOptions {
  int64_t dim_feedforward = 2048;
  double dropout = 0.1;
  AnyModule activation = ReLU();
  double layer_norm_eps = 1e-5;
  bool batch_first = false;
  bool norm_first = false;
  bool bias = true;
};

/// These mean what those of `AttentionArguments` do.
struct EncoderMasks {
  Tensor src_mask{};
  Tensor src_key_padding_mask{};
  bool is_causal = false;
};

/// Self-attention and a feed-forward net, each with a residual connection and a layer norm.
struct GC_API TransformerEncoderLayer : Module<TransformerEncoderLayer> {
  TransformerEncoderLayer(int64_t d_model, int64_t nhead, const TransformerEncoderLayerOptions& options = {});
  Tensor forward(const Tensor& x, const EncoderMasks& masks = {}) const;

  // The base's template cannot take a braced list, as in `layer(x, {.is_causal = true})`.
  using Module::operator();
  Tensor operator()(const Tensor& x, const EncoderMasks& masks) const { return Module::operator()(x, masks); }

  bool norm_first;
  MultiheadAttention self_attn;
  Linear linear1, linear2;
  LayerNorm norm1, norm2;
  Dropout dropout, dropout1, dropout2;
  AnyModule activation;
  GC_MEMBERS(self_attn, linear1, dropout, linear2, norm1, norm2, dropout1, dropout2, activation);
};

}  // namespace gradcast::nn
