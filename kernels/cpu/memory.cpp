#include "memory.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <mutex>
#include <new>

#include "kernels/message.h"
#include "kernels/os.h"

namespace gradcast::detail::cpu {
namespace {

// Smaller blocks come from malloc's per-thread cache, which needs no lock.
constexpr size_t least_pooled = 960;
constexpr size_t least_cache_limit = size_t{64} << 20;
// Larger blocks are rare, and too costly to keep.
constexpr size_t most_pooled = size_t{128} << 20;

// The byte before the data holds its distance from malloc's pointer; aligned_alloc would bypass the per-thread cache.
void* system_allocate(uint64_t bytes) {
  if (bytes > PTRDIFF_MAX) return nullptr;  // A 32-bit size_t would wrap.
  if (!reuse_memory) return operator new (bytes, std::align_val_t{alignment}, std::nothrow);
  auto* block = static_cast<unsigned char*>(std::malloc(bytes + alignment));
  if (block == nullptr) return nullptr;
  const size_t shift = alignment - reinterpret_cast<uintptr_t>(block) % alignment;
  block[shift - 1] = static_cast<unsigned char>(shift);
  return block + shift;
}

void system_release(void* data) {
  if (!reuse_memory) return operator delete (data, std::align_val_t{alignment});
  auto* bytes = static_cast<unsigned char*>(data);
  std::free(bytes - bytes[-1]);
}

/// Sizes round up to one of four steps per power of two.
struct SizeClass {
  explicit SizeClass(size_t wanted) {
    const int shift = static_cast<int>(std::bit_width(wanted - 1)) - 3;
    const size_t steps = ((wanted - 1) >> shift) + 1;
    index = 4 * shift + static_cast<int>(steps) - 5;
    bytes = steps << shift;
  }
  int index;
  size_t bytes;
};

class Pool {
 public:
  void* take(SizeClass size) {
    const std::lock_guard lock(mutex);
    in_use_ += size.bytes;
    peak_ = std::max(peak_, in_use_);
    FreeBlock* block = free_[size.index];
    if (block != nullptr) {
      free_[size.index] = block->next;
      cached_ -= size.bytes;
    }
    return block;
  }

  void give_back(void* data, SizeClass size) {
    const std::lock_guard lock(mutex);
    in_use_ -= size.bytes;
    if (data == nullptr) return;
    // Past the limit the cache holds sizes that are no longer asked for.
    if (cached_ + size.bytes > std::max(least_cache_limit, 2 * peak_)) clear();
    free_[size.index] = new (data) FreeBlock{free_[size.index]};
    cached_ += size.bytes;
  }

  void clear() {
    for (FreeBlock*& head : free_) {
      while (head != nullptr) system_release(std::exchange(head, head->next));
    }
    cached_ = 0;
  }

  std::mutex mutex;

 private:
  struct FreeBlock {
    FreeBlock* next;
  };
  std::array<FreeBlock*, 128> free_{};
  size_t cached_ = 0, in_use_ = 0, peak_ = 0;
};

// Never destroyed, because tensors in static storage may outlive it.
Pool& pool() {
  static Pool* const instance = [] {
    os::on_fork([] { pool().mutex.lock(); }, [] { pool().mutex.unlock(); }, [] { pool().mutex.unlock(); });
    return new Pool;
  }();
  return *instance;
}

bool is_pooled(uint64_t bytes) { return reuse_memory && bytes >= least_pooled && bytes <= most_pooled; }

}  // namespace

void* pool_allocate(uint64_t bytes) {
  const bool pooled = is_pooled(bytes);
  const uint64_t rounded = pooled ? SizeClass(bytes).bytes : bytes;
  void* data = pooled ? pool().take(SizeClass(bytes)) : nullptr;
  if (data == nullptr) data = system_allocate(rounded);
  if (data == nullptr) {
    const std::lock_guard lock(pool().mutex);
    pool().clear();
    data = system_allocate(rounded);
  }
  if (data == nullptr) {
    if (pooled) pool().give_back(nullptr, SizeClass(bytes));
    fail("out of memory: could not allocate ", bytes, " bytes");
  }
  return data;
}

void pool_release(void* data, size_t bytes) noexcept {
  if (is_pooled(bytes)) {
    pool().give_back(data, SizeClass(bytes));
  } else {
    system_release(data);
  }
}

}  // namespace gradcast::detail::cpu
