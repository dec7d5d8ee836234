#pragma once

#include <gradcast/nn/linear.h>

namespace gradcast::nn {

struct MultiheadAttentionOptions {
  double dropout = 0;
  bool bias = true;
  bool add_bias_kv = false;    ///< Appends a learned key and value.
  bool add_zero_attn = false;  ///< Appends a key and a value of zeros.
  std::optional<int64_t> kdim{}, vdim{};
  bool batch_first = false;
};

/// A bool mask is true where a key is hidden, unlike that of `scaled_dot_product_attention`. A floating-point mask is
/// added to the scores. A query that may see no key attends to nothing.
struct AttentionArguments {
  Tensor key_padding_mask{};  ///< [batch, keys]
  bool need_weights = true;
  Tensor attn_mask{};  ///< [queries, keys] or [batch * heads, queries, keys]
  bool average_attn_weights = true;
  bool is_causal = false;  ///< Hides later keys. It needs no `attn_mask`, and adds to one.
};

/// Takes [length, batch, features], [batch, length, features] with `batch_first`, or [length, features].
struct GC_API MultiheadAttention : Module<MultiheadAttention> {
  MultiheadAttention(int64_t embed_dim, int64_t num_heads, const MultiheadAttentionOptions& options = {});

  /// The output, and weights of [batch, queries, keys], or [batch, heads, queries, keys] if they are not averaged.
  /// Without `need_weights` they are undefined, and this is faster.
  std::tuple<Tensor, Tensor> forward(const Tensor& query, const Tensor& key, const Tensor& value,
                                     const AttentionArguments& arguments = {}) const;

  // The base's template cannot take a braced list of arguments.
  using Module::operator();
  auto operator()(const Tensor& query, const Tensor& key, const Tensor& value,
                  const AttentionArguments& arguments) const {
    return Module::operator()(query, key, value, arguments);
  }

  int64_t num_heads;
  MultiheadAttentionOptions options;
  /// The first holds the other three, unless `kdim` or `vdim` differs from `embed_dim`.
  Parameter in_proj_weight, q_proj_weight, k_proj_weight, v_proj_weight;
  Parameter in_proj_bias, bias_k, bias_v;
  Linear out_proj;
  GC_MEMBERS(in_proj_weight, q_proj_weight, k_proj_weight, v_proj_weight, in_proj_bias, bias_k, bias_v, out_proj);
};

}  // namespace gradcast::nn
