#pragma once

#include <string>

#include "kernels/backend.h"
#include "kernels/message.h"

// The processes that train together, as the layers see them. `gradcast::Distributed` is the public face.
namespace gradcast::detail {

/// What the MPI module offers. Every rank makes the same calls in the same order, each group after a `meet`.
class Ranks {
 public:
  int rank = 0, size = 1;
  int local_rank = 0;  ///< Among the ranks on this machine.
  int sharers = 1;     ///< The ranks that may run on this one's cores, itself included.

  /// Waits for all ranks. It fails on all of them unless they have come for the same purpose.
  virtual void meet(const std::string& purpose) = 0;
  /// Of float32, float64, int32 or int64 on the host. `from` may be `to`.
  virtual void sum(const void* from, void* to, int64_t count, DType dtype) = 0;
  /// From rank 0.
  virtual void broadcast(void* data, size_t bytes) = 0;
  /// Ends this rank's part in good order. A process that exits without it makes the launcher end the job.
  virtual void finish() = 0;

 protected:
  ~Ranks() = default;
};

/// Null while this process works alone: in a world of one, and inside `on_first_rank`.
Ranks* ranks();
/// Whether `ranks()` is not null, as a flag that a trace can watch. Not to be written.
bool& has_other_ranks();

/// Connects to the other processes that a launcher has started, if there is a launcher, and otherwise gives null.
Ranks* join_ranks();
/// After a failure, it waits for no one.
void leave_ranks(Ranks* joined, bool failed) noexcept;

/// Runs `work` on rank 0, as if it were alone, while the others wait. What it throws, all throw.
void on_first_rank(const std::string& purpose, FunctionRef<void()> work);
/// The same, and all ranks get the bytes that `make` gives.
std::string from_first_rank(const std::string& purpose, FunctionRef<std::string()> make);

/// The kernel of `SumOverRanks` on the CPU.
void sum_over_ranks_on_cpu(const KernelCall& call);

/// The types that `Ranks::sum` takes.
constexpr bool can_sum_over_ranks(DType dtype) {
  return dtype == float32 || dtype == float64 || dtype == int32 || dtype == int64;
}

/// What ranks meet for before a `SumOverRanks`. Its size arguments, if it has any, tell which gradients it carries.
inline std::string purpose_of_sum(const KernelCall& call) {
  const View& sum = call.out[0];
  const char* place = sum.device.is_cpu() ? "" : " on a GPU";
  if (call.sizes.empty()) return message("a sum of ", sum.dtype, sum.sizes, place);
  return message("backward through ", call.sizes[0], " parameters (set ", call.sizes[1], ", ", sum.dtype, sum.sizes,
                 place, ")");
}

}  // namespace gradcast::detail
