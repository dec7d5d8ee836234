#include <cmath>

#include "support.h"

namespace gradcast {

using namespace detail;

Tensor attention_weights(const Tensor& query, const Tensor& key, const AttentionOptions& options) {
  if (query.dim() < 2 || key.dim() < 2 || !require_equal(OpKind::MatMul, query.size(-1), key.size(-1))) {
    fail("attention: found queries of shape ", query.shape(), " and keys of shape ", key.shape(),
         ", expected [..., count, features] with equal features");
  }
  if (query.dtype() == float16 && key.dtype() == float16)  // The scores may not fit.
    return attention_weights(query.to(float32), key.to(float32), options).to(float16);
  const double scale =
      options.scale ? *options.scale : 1 / std::sqrt(static_cast<double>(pinned_size(query.size(-1), "attention")));
  const Tensor scores = matmul(query * scale, key.transpose(-1, -2));
  const auto offsets_for = [&](const Tensor& allowed) { return where(allowed, scalar(0, scores.dtype()), -INFINITY); };

  const Tensor& mask = options.attn_mask;
  Tensor offsets = !mask.defined() ? mask : mask.dtype() == boolean ? offsets_for(mask) : mask.to(scores.dtype());
  if (options.is_causal) {
    const Tensor causal = offsets_for(arange(key.size(-2)) <= arange(query.size(-2)).unsqueeze(1));
    offsets = mask.defined() ? offsets + causal : causal;
  }
  if (!mask.defined()) return dropout(softmax(offsets.defined() ? scores + offsets : scores, -1), options.dropout_p);
  // The softmax of a row without a key would be NaN, forward and backward.
  const Tensor sees_nothing = amax(offsets.detach(), -1, true) == -INFINITY;
  return dropout(where(sees_nothing, 0, softmax(scores + where(sees_nothing, 0, offsets), -1)), options.dropout_p);
}

Tensor scaled_dot_product_attention(const Tensor& query, const Tensor& key, const Tensor& value,
                                    const AttentionOptions& options) {
  return matmul(attention_weights(query, key, options), value);
}

}  // namespace gradcast
