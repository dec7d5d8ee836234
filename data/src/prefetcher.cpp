#include "prefetcher.h"

#include <gradcast/autograd.h>

#include <system_error>

#include "kernels/message.h"

namespace gradcast::detail {

Prefetcher::Prefetcher(Make make, int64_t first, int64_t end, int threads, int64_t ahead)
    : make_(std::move(make)), next_to_make_(first), next_to_take_(first), end_(end), ahead_(ahead) {
  threads_.reserve(threads);
  try {
    for (int i = 0; i < threads && i < end - first; ++i) {
      threads_.emplace_back([this, gradients = is_grad_enabled()] {
        const GradMode as_in_the_loop(gradients);
        work();
      });
    }
  } catch (const std::system_error& error) {
    stop();
    fail("Loader: cannot start ", threads, " workers: ", error.what());
  }
}

void Prefetcher::stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  room_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void Prefetcher::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    room_.wait(lock, [this] { return stopping_ || next_to_make_ - next_to_take_ < ahead_; });
    if (stopping_ || next_to_make_ == end_) return;
    const int64_t number = next_to_make_++;
    lock.unlock();
    Outcome outcome;
    try {
      outcome.batch = make_(number);
    } catch (...) {
      outcome.error = std::current_exception();
    }
    lock.lock();
    ready_.emplace(number, std::move(outcome));
    progress_.notify_one();
  }
}

data::Batch Prefetcher::take(int64_t number) {
  std::unique_lock lock(mutex_);
  next_to_take_ = number;
  if (next_to_make_ <= number) room_.notify_all();
  progress_.wait(lock, [&] { return ready_.contains(number); });
  Outcome outcome = std::move(ready_.at(number));
  ready_.erase(ready_.begin(), ready_.upper_bound(number));
  next_to_take_ = number + 1;
  room_.notify_one();
  if (outcome.error) std::rethrow_exception(outcome.error);
  return std::move(outcome.batch);
}

}  // namespace gradcast::detail
