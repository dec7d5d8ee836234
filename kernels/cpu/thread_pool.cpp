#include "thread_pool.h"

#include <gradcast/cpu.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <memory>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "kernels/message.h"
#include "kernels/os.h"
#include "scratch.h"
#include "system.h"

namespace gradcast::detail::cpu {
namespace {

// About three microseconds of work: below that, handing a part to another core costs more than it saves.
constexpr int64_t least_part_cost = 24'000;
constexpr int most_threads = 1024;
// Long enough to bridge the serial ops of a training step, short enough not to hold a busy machine's core.
constexpr std::chrono::microseconds spin_time(150);
constexpr std::chrono::microseconds least_stall(500);

using Clock = std::chrono::steady_clock;

struct Job {
  FunctionRef<void(int, int64_t, int64_t)> body;
  int parts;
  int64_t items;
  uint32_t float_mode;

  void run(int part) const { body(part, items * part / parts, items * (part + 1) / parts); }
};

/// A thread that is offered one part of each job.
class alignas(128) Worker {
 public:
  explicit Worker(int part) : part_(part), thread_([this] { serve(); }) {}
  ~Worker() {
    publish(State::Stopping);
    thread_.join();
  }

  void offer(const Job& job) {
    job_ = &job;
    publish(State::Offered);
  }

  /// Runs the part here if the thread has not begun it, so a sleeping or descheduled worker holds nobody up.
  void take_over() {
    if (claim()) run_part();
  }

  std::exception_ptr finish() {
    await(false, [this] { return state_.load() == State::Idle; });
    return std::exchange(error_, nullptr);
  }

 private:
  enum class State { Idle, Offered, Running, Stopping };

  bool claim() {
    State offered = State::Offered;
    return state_.compare_exchange_strong(offered, State::Running);
  }

  void run_part() {
    try {
      set_float_mode(job_->float_mode);
      job_->run(part_);
    } catch (...) {
      error_ = std::current_exception();
    }
    publish(State::Idle);
  }

  void serve() {
    while (state_.load() != State::Stopping) {
      // Any new offer ends the wait, even one that was taken over: more work is likely to follow it.
      const uint64_t seen = changes_.load();
      take_over();
      await(true, [&] { return changes_.load() != seen || state_.load() == State::Stopping; });
    }
  }

  void publish(State state) {
    state_.store(state);
    if (state == State::Offered) changes_.fetch_add(1);
    if (sleepers_.load() > 0) {
      const std::lock_guard lock(mutex_);
      wake_.notify_all();
    }
  }

  // An idle worker gives way to whatever else wants its core. It then loses the core between parts, which costs
  // nothing, rather than in the middle of one.
  template <class Ready>
  void await(bool gives_way, const Ready& ready) {
    const auto spin = [&] {
      for (int i = 0; i < 64; ++i) {
        if (ready()) return true;
        spin_pause();
      }
      return false;
    };
    if (spin()) return;
    for (const auto deadline = Clock::now() + spin_time; Clock::now() < deadline;) {
      if (gives_way) std::this_thread::yield();
      if (spin()) return;
    }
    std::unique_lock lock(mutex_);
    sleepers_.fetch_add(1);
    wake_.wait(lock, ready);
    sleepers_.fetch_sub(1);
  }

  std::atomic<State> state_ = State::Idle;
  std::atomic<uint64_t> changes_ = 0;
  std::atomic<int> sleepers_ = 0;
  const Job* job_ = nullptr;
  std::exception_ptr error_;
  int part_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::thread thread_;
};

using Workers = std::vector<std::unique_ptr<Worker>>;

std::atomic<int> chosen_threads = 0;
// One job at a time has the workers; other callers run all their parts themselves.
std::atomic<bool> workers_taken = false;
Workers* workers = nullptr;
Clock::time_point workers_rest_until;

struct Lifetime {
  Lifetime() {
    // A child process has none of the threads: it abandons their objects and starts its own.
    os::on_fork(nullptr, nullptr, [] {
      workers = nullptr;
      workers_taken = false;
    });
  }
  ~Lifetime() {
    if (!workers_taken.exchange(true)) delete std::exchange(workers, nullptr);
  }
} const lifetime;

bool start_workers(size_t count) {
  try {
    if (workers == nullptr) workers = new Workers;
    while (workers->size() < count) workers->push_back(std::make_unique<Worker>(workers->size() + 1));
    return true;
  } catch (const std::exception&) {
    return false;  // The system has no more threads to give; the caller does the work.
  }
}

std::exception_ptr run_on_workers(const Job& job) {
  const int helpers = job.parts - 1;
  const Clock::time_point start = Clock::now();
  for (int i = 0; i < helpers; ++i) (*workers)[i]->offer(job);
  std::exception_ptr first_error;
  try {
    job.run(0);
  } catch (...) {
    first_error = std::current_exception();
  }
  const Clock::duration own_part = Clock::now() - start;
  for (int i = 0; i < helpers; ++i) (*workers)[i]->take_over();
  for (int i = 0; i < helpers; ++i) {
    const std::exception_ptr error = (*workers)[i]->finish();
    if (!first_error) first_error = error;
  }
  // A worker that loses its core to another program in the middle of a part holds the caller up for a time slice. The
  // caller then works alone for a while, so that such stalls stay a small share of the time.
  const Clock::time_point end = Clock::now();
  const Clock::duration lost = end - start - job.parts * own_part;
  if (lost > least_stall) workers_rest_until = end + 8 * std::min<Clock::duration>(lost, 20 * least_stall);
  return first_error;
}

}  // namespace

int parts_for(int64_t items, int64_t cost) {
  const double worthwhile = static_cast<double>(items) * static_cast<double>(cost) / least_part_cost;
  if (worthwhile < 2 || is_confined()) return 1;
  return static_cast<int>(std::min({worthwhile, static_cast<double>(items), static_cast<double>(get_num_threads())}));
}

void run_parts(int parts, int64_t items, FunctionRef<void(int, int64_t, int64_t)> body) {
  if (parts == 1) return body(0, 0, items);
  const Job job{body, parts, items, float_mode()};
  if (!workers_taken.exchange(true, std::memory_order_acquire)) {
    const bool started = Clock::now() >= workers_rest_until && start_workers(parts - 1);
    const std::exception_ptr error = started ? run_on_workers(job) : nullptr;
    workers_taken.store(false, std::memory_order_release);
    if (error) std::rethrow_exception(error);
    if (started) return;
  }
  for (int part = 0; part < parts; ++part) job.run(part);
}

}  // namespace gradcast::detail::cpu

namespace gradcast {

void set_num_threads(int count) {
  if (count < 1 || count > detail::cpu::most_threads) {
    detail::fail("set_num_threads: found ", count, ", expected 1 to ", detail::cpu::most_threads);
  }
  detail::cpu::chosen_threads = count;
}

int get_num_threads() {
  if (const int chosen = detail::cpu::chosen_threads.load(std::memory_order_relaxed)) return chosen;
  static const int usable = std::min(detail::cpu::usable_cores(), detail::cpu::most_threads);
  return usable;
}

}  // namespace gradcast
