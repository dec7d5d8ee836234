#pragma once

#include <gradcast/ops/random.h>

namespace gradcast::data {

struct LoaderOptions {
  int64_t batch_size = 1;
  bool shuffle = false;
  bool drop_last = false;
};

struct Batch {
  Tensor input, target;
};

/// Batches of rows of an input and a target tensor. Each loop over it is one epoch, shuffled anew if asked.
class Loader {
 public:
  class Iterator {
   public:
    Batch operator*() const;
    Iterator& operator++() {
      ++batch_;
      return *this;
    }
    bool operator==(int64_t end) const { return batch_ == end; }

   private:
    friend class Loader;
    Iterator(const Loader& loader, Tensor order) : loader_(&loader), order_(std::move(order)) {}

    const Loader* loader_;
    Tensor order_;
    int64_t batch_ = 0;
  };

  Loader(Batch rows, const LoaderOptions& options);

  /// The number of batches in an epoch.
  int64_t size() const;
  Iterator begin() const;
  int64_t end() const { return size(); }

 private:
  Batch rows_;
  LoaderOptions options_;
  int64_t count_;
  Generator generator_;
};

}  // namespace gradcast::data
