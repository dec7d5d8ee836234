#include "kernels/ranks.h"

#include <gradcast/cpu.h>

#include <algorithm>
#include <cstdlib>

#include "modules.h"
#include "system.h"

namespace gradcast::detail {
namespace {

bool is_in_world = false;
Ranks* joined_ranks = nullptr;

// Open MPI's mpirun, launchers that speak PMIx or PMI, and Slurm's srun.
bool has_launcher() {
  const auto names = {"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK", "SLURM_STEP_NUM_TASKS"};
  return std::any_of(names.begin(), names.end(), [](const char* name) { return std::getenv(name) != nullptr; });
}

// Under another MPI's launcher, each process would think itself alone, and train and write on its own.
void require_launched_size(int size) {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    const char* launched = std::getenv(name);
    if (launched == nullptr) continue;
    if (size > 1 || std::string_view(launched) == "1") return;
    fail("distributed: MPI finds one rank, but ", name, " is ", launched,
         "; start the program with the mpirun of the MPI that gradcast was built with");
  }
}

Ranks* open_mpi_module() {
  return static_cast<Ranks*>(open_module({.user = "distributed",
                                          .title = "MPI",
                                          .file = "libgradcast_mpi.so",
                                          .variable = "GRADCAST_MPI_MODULE",
                                          .entry = "gradcast_mpi_module",
                                          .needs = "MPI is found, needs that MPI"}));
}

void broadcast_text(Ranks& all, std::string& text) {
  uint64_t length = text.size();
  all.broadcast(&length, sizeof(length));
  text.resize(length);
  all.broadcast(text.data(), length);
}

}  // namespace

bool& has_other_ranks() {
  static bool flag = false;
  return flag;
}

Ranks* ranks() { return has_other_ranks() ? joined_ranks : nullptr; }

Ranks* join_ranks() {
  if (is_in_world) fail("distributed: found a second Distributed, expected one at a time");
  if (has_launcher()) {
    Ranks* opened = open_mpi_module();
    require_launched_size(opened->size);
    if (opened->sharers > 1) set_num_threads(std::clamp(cpu::usable_cores() / opened->sharers, 1, get_num_threads()));
    joined_ranks = opened;
    has_other_ranks() = opened->size > 1;
  }
  is_in_world = true;
  return joined_ranks;
}

void leave_ranks(Ranks* joined, bool failed) noexcept {
  is_in_world = has_other_ranks() = false;
  joined_ranks = nullptr;
  try {
    if (joined != nullptr && !failed) joined->finish();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the ranks that are still at work throw it too
  }
}

void on_first_rank(const std::string& purpose, FunctionRef<void()> work) {
  Ranks* all = ranks();
  if (all == nullptr) return work();
  all->meet(purpose);
  std::exception_ptr error;
  std::string problem;
  if (all->rank == 0) {
    has_other_ranks() = false;
    try {
      work();
    } catch (const std::exception& thrown) {
      error = std::current_exception();
      problem = message("on rank 0: ", thrown.what());
    } catch (...) {
      error = std::current_exception();
      problem = message("on rank 0: ", purpose, " failed");
    }
    has_other_ranks() = true;
  }
  broadcast_text(*all, problem);
  if (error) std::rethrow_exception(error);
  if (!problem.empty()) fail(problem);
}

std::string from_first_rank(const std::string& purpose, FunctionRef<std::string()> make) {
  std::string bytes;
  on_first_rank(purpose, [&] { bytes = make(); });
  if (Ranks* all = ranks()) broadcast_text(*all, bytes);
  return bytes;
}

void sum_over_ranks_on_cpu(const KernelCall& call) {
  const View &own = call.in[0], &sum = call.out[0];
  Ranks* all = ranks();
  const bool copies = all == nullptr || !is_row_major(own);
  if (copies) cpu_backend().find_kernel(OpKind::Contiguous, own.dtype).run({call.attributes, call.in, call.out});
  if (all == nullptr) return;
  all->meet(purpose_of_sum(call));
  all->sum(copies ? sum.data : own.data, sum.data, sum.count(), sum.dtype);
}

}  // namespace gradcast::detail
