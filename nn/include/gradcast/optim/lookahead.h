#pragma once

#include <gradcast/optim/optimizer.h>

namespace gradcast::optim {

struct LookaheadOptions {
  int64_t k = 5;
  double alpha = 0.5;
};

/// Lets another optimizer take `k` steps, then keeps only the share `alpha` of the way that they went. It has that
/// optimizer's groups, which must all have been added, and its state dict includes that optimizer's.
class GC_API Lookahead : public Optimizer {
 public:
  explicit Lookahead(const Optimizer& inner, const LookaheadOptions& options = {});
};

}  // namespace gradcast::optim
