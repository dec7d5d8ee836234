#pragma once

#include <gradcast/nn/module.h>

namespace gradcast::nn {

struct EmbeddingOptions {
  std::optional<int64_t> padding_idx{};  ///< A row that starts at zero and gets no gradient. It may count from the end.
};

/// A table with one row for each integer from 0 up to `num_embeddings`.
struct GC_API Embedding : Module<Embedding> {
  Embedding(int64_t num_embeddings, int64_t embedding_dim, const EmbeddingOptions& options = {});
  Tensor forward(const Tensor& index) const;

  EmbeddingOptions options;
  Parameter weight;
  GC_MEMBERS(weight);
};

}  // namespace gradcast::nn
