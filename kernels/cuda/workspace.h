#pragma once

#include <memory>

#include "pool.h"

namespace gradcast::detail::gpu {

/// Working memory for one op at a time. What does not fit comes from the pool. Before a recording it grows to the most
/// that an op has needed, so that the recording, which repeats ops that have run before, allocates nothing.
class Workspace {
 public:
  explicit Workspace(Pool& pool) : pool_(pool) {}

  /// Uninitialised, aligned to 256 bytes, and valid until `reset`.
  void* take(size_t bytes);
  /// Ends an op.
  void reset();
  /// Makes room for any op so far. The memory lasts as long as the result, for a recording to keep.
  std::shared_ptr<void> reserve();

 private:
  Pool& pool_;
  std::shared_ptr<void> memory_;
  size_t capacity_ = 0, used_ = 0, wanted_ = 0;
  std::vector<std::pair<void*, size_t>> overflow_;
};

}  // namespace gradcast::detail::gpu
