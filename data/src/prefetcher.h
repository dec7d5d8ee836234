#pragma once

#include <gradcast/data/dataset.h>

#include <condition_variable>
#include <exception>
#include <map>
#include <mutex>
#include <thread>

namespace gradcast::detail {

/// Threads that make the batches from `first` up to `end`, at most `ahead` of them before they are taken.
class Prefetcher {
 public:
  using Make = std::function<data::Batch(int64_t number)>;

  Prefetcher(Make make, int64_t first, int64_t end, int threads, int64_t ahead);
  /// Waits for the batches that have been begun.
  ~Prefetcher() { stop(); }
  Prefetcher(const Prefetcher&) = delete;
  Prefetcher& operator=(const Prefetcher&) = delete;

  /// Waits for a batch and drops those before it. Numbers must grow. Throws what making the batch threw.
  data::Batch take(int64_t number);

 private:
  struct Outcome {
    data::Batch batch;
    std::exception_ptr error;
  };

  void work();
  void stop();

  Make make_;
  int64_t next_to_make_, next_to_take_, end_, ahead_;
  bool stopping_ = false;
  std::map<int64_t, Outcome> ready_;
  std::mutex mutex_;
  std::condition_variable room_, progress_;
  std::vector<std::thread> threads_;
};

}  // namespace gradcast::detail
