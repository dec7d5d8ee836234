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

/// Sets whether float32 3x3 convolutions and their gradients may use Winograd's algorithm, as they do by default. It is
/// faster, but a pixel's rounding error reaches results nearby whose windows do not hold that pixel. Turn it off for
/// images that mark missing data with a number such as -9999. NaN, infinity and sizes beyond 1e13 need no switch: a
/// convolution that meets one is computed directly.
///
/// It holds at once for all threads, compiled functions and runners. Turn it on before making a `Runner`, which
/// reserves memory for the algorithm in use.
GC_API void set_winograd_enabled(bool enabled);

/// The value last set.
GC_API bool is_winograd_enabled();

}  // namespace gradcast
