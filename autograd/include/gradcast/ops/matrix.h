#pragma once

#include <gradcast/tensor.h>

#include <optional>

namespace gradcast {

/// The matrix product over the last two axes; the others broadcast. A vector counts as a row on the left and as a
/// column on the right.
GC_API Tensor matmul(const Tensor& a, const Tensor& b);

/// `matmul(x, weight.t()) + bias`, with a weight of shape [out, in].
GC_API Tensor linear(const Tensor& x, const Tensor& weight, const Tensor& bias = {});

/// A sum of products in Einstein notation, such as "bij,bjk->bik" or "...ii". Operands are joined from left to right.
GC_API Tensor einsum(const std::string& equation, const std::vector<Tensor>& operands);

struct AttentionOptions {
  Tensor attn_mask{};  ///< True where a query may see a key, or numbers to add to the scores.
  double dropout_p = 0;
  bool is_causal = false;
  std::optional<double> scale{};  ///< By default, one over the root of the queries' last size.
};

/// How much each query of [..., queries, features] attends to each key. A query that may see no key gets zeros.
GC_API Tensor attention_weights(const Tensor& query, const Tensor& key, const AttentionOptions& options = {});

/// `matmul(attention_weights(query, key, options), value)`.
GC_API Tensor scaled_dot_product_attention(const Tensor& query, const Tensor& key, const Tensor& value,
                                           const AttentionOptions& options = {});

}  // namespace gradcast
