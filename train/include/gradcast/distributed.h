#pragma once

#include <gradcast/tensor.h>

#include <functional>

namespace gradcast {

namespace detail {
class Ranks;
}

/// While it lives, the processes that `mpirun` has started train one net together: loaders give each rank its part of
/// a batch, `backward` gives all ranks the whole batch's gradients, and rank 0 alone writes files. Make it at the start
/// of `main`. A program that was started directly is a world of one, and needs no MPI.
///
/// Every rank must call the functions below that communicate, in the same order and on the thread that made this.
class GC_API Distributed {
 public:
  /// Gives every rank the state of rank 0's generator, and divides cores among the ranks that share them.
  Distributed();
  /// Waits for the other ranks, unless an exception is on its way. Then the job ends when this process does.
  ~Distributed();
  Distributed(const Distributed&) = delete;
  Distributed& operator=(const Distributed&) = delete;

  /// From 0 to `size() - 1`.
  int rank() const;
  int size() const;
  /// The rank among those on this machine, as for `cuda(world.local_rank())`.
  int local_rank() const;

  /// Waits for all ranks.
  void barrier() const;
  /// Each element's sum over the ranks. It can be compiled, and gradients flow through it.
  Tensor sum(const Tensor& x) const;
  /// Each element's mean over the ranks. In a loop over a loader, it is weighted by their shares of the batch.
  Tensor mean(const Tensor& x) const;
  /// The value that rank 0 passes, without its history. All pass the same type and shape.
  Tensor broadcast(const Tensor& x) const;
  /// Runs `work` on rank 0, which is alone for that time, while the others wait. If it throws, all ranks throw.
  void on_first_rank(const std::function<void()>& work) const;

 private:
  detail::Ranks* ranks_;
  int exceptions_;
};

}  // namespace gradcast
