#include <gradcast/nn/transformer.h>

namespace gradcast::nn {

TransformerEncoderLayer::TransformerEncoderLayer(int64_t d_model, int64_t nhead,
                                                 const TransformerEncoderLayerOptions& options)
    : norm_first(options.norm_first),
      self_attn(d_model, nhead, {.dropout = options.dropout, .bias = options.bias, .batch_first = options.batch_first}),
      linear1(d_model, options.dim_feedforward, {options.bias}),
      linear2(options.dim_feedforward, d_model, {options.bias}),
      norm1(d_model, {.eps = options.layer_norm_eps, .bias = options.bias}),
      norm2(d_model, {.eps = options.layer_norm_eps, .bias = options.bias}),
      dropout(options.dropout),
      dropout1(options.dropout),
      dropout2(options.dropout),
      activation(options.activation) {}

Tensor TransformerEncoderLayer::forward(const Tensor& x, const EncoderMasks& masks) const {
  const AttentionArguments arguments{.key_padding_mask = masks.src_key_padding_mask,
                                     .need_weights = false,
                                     .attn_mask = masks.src_mask,
                                     .is_causal = masks.is_causal};
  const auto attend = [&](const Tensor& h) { return dropout1(std::get<0>(self_attn(h, h, h, arguments))); };
  const auto feed_forward = [&](const Tensor& h) { return dropout2(linear2(dropout(activation(linear1(h))))); };
  const Tensor mixed = norm_first ? x + attend(norm1(x)) : norm1(x + attend(x));
  return norm_first ? mixed + feed_forward(norm2(mixed)) : norm2(mixed + feed_forward(mixed));
}

}  // namespace gradcast::nn
