#pragma once

#include <gradcast/api.h>

#include <string>

namespace gradcast {

/// Sets how many threads, the caller's included, share the work of one op.
GC_API void set_num_threads(int count);

/// The count last set. By default, the cores that the process's affinity and CPU quota allow.
GC_API int get_num_threads();

/// The kernels in use: "avx512", "avx2", "neon" or "baseline". The best that the CPU runs are chosen on first use; the
/// environment variable GRADCAST_ISA sets an upper limit.
GC_API std::string cpu_instruction_set();

}  // namespace gradcast
