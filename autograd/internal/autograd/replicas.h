#pragma once

#include "autograd/rules.h"
#include "kernels/ranks.h"

// What keeps the ranks' copies of a net the same. In a process that works alone, all of it changes nothing.
namespace gradcast::detail {

/// `ranks()`, with the active trace told that it depends on whether there are any.
Ranks* watched_ranks();

/// This rank's part of the batch that all ranks are working on.
struct BatchShare {
  double weight = 1;  ///< Over the ranks, these add up to 1.
  int64_t rows = 0;   ///< Of the whole batch; 0 if that is not known.
};
BatchShare batch_share();
void set_batch_share(const BatchShare& share);

/// `x` times the share's weight, which is a slot, so that a compiled step sees it change.
Tensor times_batch_share(const Tensor& x);

Tensor sum_over_ranks(const Tensor& x);
/// Weighted by the ranks' shares of the batch.
Tensor mean_over_ranks(const Tensor& x);
/// Rank 0's values, as constants. One that this rank has already is left undefined.
Tensors differing_on_first_rank(const Tensors& tensors);

/// Gives parameters and buffers the values that they have on rank 0. From then on, their gradients are exchanged.
void replicate(const Tensors& slots);

/// Leaves and their gradients.
using Collected = std::vector<std::pair<Tensor, Tensor>>;

/// Takes the gradients of this rank's loss times its share. Those of replicated parameters become their sums over the
/// ranks, and the others those of the plain loss.
void exchange_gradients(Collected& collected);

}  // namespace gradcast::detail
