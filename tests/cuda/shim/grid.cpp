#include "grid.h"

#include <deque>
#include <random>
#include <span>
#include <utility>
#include <vector>

#include "fiber.h"
#include "shared_memory.h"

namespace shim {
namespace {

constexpr int warp_size = 32;

struct Thread {
  enum State : uint8_t { Fresh, Ready, AtBarrier, AtWarpBarrier, AtShuffle, Ended, Absent };

  uint3 index{};
  State state = Absent;
  int line = 0, source_lane = 0;
  uint64_t sent = 0, received = 0;
  Fiber* fiber = nullptr;
};

/// Each thread runs until it must wait, and each warp until its block's next barrier, so that whatever is missing a
/// barrier reads too early. Blocks and threads go forwards or backwards, by a draw for each launch. A thread that ends
/// leaves its fiber to the next, so a kernel that never waits switches stacks only twice.
class Scheduler {
 public:
  static Scheduler& get() {
    static auto* const scheduler = new Scheduler;
    return *scheduler;
  }

  const char* run(dim3 grid, dim3 block, const std::function<void()>& body) {
    gridDim = grid;
    blockDim = block;
    body_ = &body;
    failure_ = nullptr;
    blocks_backwards_ = (draws_() & 256) != 0;
    threads_backwards_ = (draws_() & 256) != 0;
    blocks_started_ = at_barrier_ = waiting_in_warp_ = 0;
    list_threads();
    next_ = warp_end_ = threads_.size();
    fiber_ = &host_;
    go_to(next_thread());
    shared_.restore();
    if (failure_ != nullptr) {
      idle_.clear();
      fibers_.clear();
    }
    return failure_;
  }

  uint64_t wait(Thread::State state, unsigned mask, int line, uint64_t sent = 0, int source_lane = 0) {
    Thread& thread = *thread_;
    if (mask != ~0U) failure_ = "a warp's mask must be full";
    thread.state = state;
    thread.line = line;
    thread.sent = sent;
    thread.source_lane = source_lane;
    thread.fiber = fiber_;
    ++(state == Thread::AtBarrier ? at_barrier_ : waiting_in_warp_);
    go_to(failure_ == nullptr ? next_thread() : nullptr);
    return thread.received;
  }

  SharedMemory& shared() { return shared_; }

 private:
  static void work() {
    for (Scheduler& self = get();;) {
      (*self.body_)();
      self.thread_->state = Thread::Ended;
      Thread* next = self.next_thread();
      if (next != nullptr && next->state == Thread::Fresh) {
        self.enter(*next);
        continue;
      }
      self.idle_.push_back(self.fiber_);
      self.go_to(next);
    }
  }

  void enter(Thread& thread) {
    thread_ = &thread;
    threadIdx = thread.index;
  }

  /// Null is the host.
  void go_to(Thread* thread) {
    Fiber* target = thread == nullptr ? &host_ : thread->state == Thread::Fresh ? idle_fiber() : thread->fiber;
    if (thread != nullptr) enter(*thread);
    if (target != fiber_) std::exchange(fiber_, target)->switch_to(*target);
  }

  Fiber* idle_fiber() {
    if (idle_.empty()) return &fibers_.emplace_back(work);
    Fiber* fiber = idle_.back();
    idle_.pop_back();
    return fiber;
  }

  void list_threads() {
    const size_t count = (blockDim.x * blockDim.y * blockDim.z + warp_size - 1) / warp_size * warp_size;
    threads_.resize(count);
    uint3 index{};
    for (size_t i = 0; i < count; ++i) {
      Thread& thread = threads_[threads_backwards_ ? count - 1 - i : i];
      thread.index = index;
      thread.state = index.z < blockDim.z ? Thread::Ended : Thread::Absent;
      if (++index.x == blockDim.x) index = {0, index.y + 1, index.z};
      if (index.y == blockDim.y) index = {0, 0, index.z + 1};
    }
  }

  /// Null at the end, or after a failure.
  Thread* next_thread() {
    while (true) {
      while (next_ < warp_end_) {
        if (Thread& thread = threads_[next_++]; thread.state <= Thread::Ready) return &thread;
      }
      if (waiting_in_warp_ > 0) {
        if (!release_warp()) return nullptr;
        next_ -= warp_size;
      } else if (warp_end_ < threads_.size()) {
        warp_end_ += warp_size;
      } else {
        if (at_barrier_ > 0 ? !release_block() : !start_block()) return nullptr;
        next_ = 0;
        warp_end_ = warp_size;
      }
    }
  }

  bool start_block() {
    const int64_t count = int64_t{gridDim.x} * gridDim.y * gridDim.z;
    if (blocks_started_ == count) return false;
    const int64_t block = blocks_backwards_ ? count - 1 - blocks_started_ : blocks_started_;
    ++blocks_started_;
    blockIdx = {static_cast<unsigned>(block % gridDim.x), static_cast<unsigned>(block / gridDim.x % gridDim.y),
                static_cast<unsigned>(block / gridDim.x / gridDim.y)};
    for (Thread& thread : threads_) thread.state = thread.state == Thread::Absent ? Thread::Absent : Thread::Fresh;
    shared_.start_block();
    return true;
  }

  /// Lets the threads that have not ended go on, if they all wait at one place.
  bool release(std::span<Thread> threads, const char* otherwise) {
    const auto is_live = [](const Thread& thread) { return thread.state < Thread::Ended; };
    const Thread first = *std::find_if(threads.begin(), threads.end(), is_live);
    for (Thread& thread : threads) {
      if (!is_live(thread)) continue;
      if (thread.state != first.state || thread.line != first.line) failure_ = otherwise;
      thread.state = Thread::Ready;
    }
    return failure_ == nullptr;
  }

  bool release_block() {
    at_barrier_ = 0;
    return release(threads_, "the threads of a block wait at different barriers");
  }

  bool release_warp() {
    const std::span<Thread> warp(&threads_[warp_end_ - warp_size], warp_size);
    for (Thread& thread : warp) {
      if (thread.state != Thread::AtShuffle) continue;
      if (waiting_in_warp_ < warp_size) failure_ = "not all 32 lanes of a warp reach a shuffle";
      thread.received = warp[threads_backwards_ ? warp_size - 1 - thread.source_lane : thread.source_lane].sent;
    }
    waiting_in_warp_ = 0;
    return failure_ == nullptr && release(warp, "the lanes of a warp wait at different places");
  }

  const std::function<void()>* body_ = nullptr;
  const char* failure_ = nullptr;
  std::minstd_rand draws_;
  bool blocks_backwards_ = false, threads_backwards_ = false;
  int64_t blocks_started_ = 0;
  SharedMemory shared_;

  std::vector<Thread> threads_;  ///< In the order in which they run, filled up to whole warps.
  size_t next_ = 0, warp_end_ = 0;
  int at_barrier_ = 0, waiting_in_warp_ = 0;
  Thread* thread_ = nullptr;

  Fiber host_;
  Fiber* fiber_ = nullptr;
  std::deque<Fiber> fibers_;
  std::vector<Fiber*> idle_;
};

}  // namespace

const char* run_grid(dim3 grid, dim3 block, const std::function<void()>& body) {
  return Scheduler::get().run(grid, block, body);
}

void use_shared_memory() { Scheduler::get().shared().use(); }
void wait_for_block(int line) { Scheduler::get().wait(Thread::AtBarrier, ~0U, line); }
void wait_for_warp(unsigned mask, int line) { Scheduler::get().wait(Thread::AtWarpBarrier, mask, line); }

uint64_t exchange_in_warp(unsigned mask, uint64_t bits, int source_lane, int line) {
  return Scheduler::get().wait(Thread::AtShuffle, mask, line, bits, source_lane);
}

}  // namespace shim
