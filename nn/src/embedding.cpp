#include <gradcast/nn/embedding.h>
#include <gradcast/nn/init.h>
#include <gradcast/ops.h>

#include "first_value.h"
#include "kernels/message.h"

namespace gradcast::nn {

Embedding::Embedding(int64_t num_embeddings, int64_t embedding_dim, const EmbeddingOptions& options)
    : options(options), weight(zeros({num_embeddings, embedding_dim}), "weight") {
  init::normal_(weight);
  if (!options.padding_idx) return;
  int64_t row = *options.padding_idx;
  if (row < -num_embeddings || row >= num_embeddings)
    detail::fail("Embedding: found the padding index ", row, ", expected ", -num_embeddings, " to ",
                 num_embeddings - 1);
  if (row < 0) row += num_embeddings;
  this->options.padding_idx = row;
  detail::initialize_slot(weight, [=](const Tensor& drawn, const Generator& /*generator*/) {
    return where(arange(num_embeddings).unsqueeze(1) == row, 0, drawn);
  });
}

Tensor Embedding::forward(const Tensor& index) const { return embedding(index, weight, options.padding_idx); }

}  // namespace gradcast::nn
