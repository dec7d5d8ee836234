#pragma once

#include <cuda_runtime.h>

#include <cstddef>

// The part of NCCL 2's binary interface that the module uses, so that it builds without NCCL.
namespace gradcast::detail::gpu::nccl {

using Result = int;
inline constexpr Result success = 0;

struct Comm;
struct UniqueId {
  char bytes[128];
};
enum class DataType : int { Int32 = 2, Int64 = 4, Float32 = 7, Float64 = 8 };
enum class Operation : int { Sum = 0 };

using GetUniqueId = Result(UniqueId* id);
using CommInitRank = Result(Comm** comm, int size, UniqueId id, int rank);
using AllReduce = Result(const void* from, void* to, size_t count, DataType type, Operation operation, Comm* comm,
                         cudaStream_t stream);
using GetErrorString = const char*(Result result);

}  // namespace gradcast::detail::gpu::nccl
