#include "workspace.h"

#include <algorithm>

namespace gradcast::detail::gpu {

void* Workspace::take(size_t bytes) {
  const size_t size = (bytes / 256 + 1) * 256;
  void* data = used_ + size <= capacity_ ? static_cast<char*>(memory_.get()) + used_
                                         : overflow_.emplace_back(pool_.allocate(size), size).first;
  wanted_ = std::max(wanted_, used_ += size);
  pool_.mark_fresh(data, bytes, size);
  return data;
}

void Workspace::reset() {
  used_ = 0;
  for (; !overflow_.empty(); overflow_.pop_back()) pool_.release(overflow_.back().first, overflow_.back().second);
}

std::shared_ptr<void> Workspace::reserve() {
  if (wanted_ > capacity_) {
    memory_ = nullptr;
    capacity_ = 0;
    const size_t bytes = wanted_;
    memory_ = {pool_.allocate(bytes), [&pool = pool_, bytes](void* data) { pool.release(data, bytes); }};
    capacity_ = bytes;
  }
  return memory_;
}

}  // namespace gradcast::detail::gpu
