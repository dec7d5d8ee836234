#pragma once

#include <cstddef>
#include <cstdint>

namespace gradcast::detail::cpu {

/// Reusing memory would hide overruns from AddressSanitizer.
#ifdef __SANITIZE_ADDRESS__
inline constexpr bool reuse_memory = false;
#else
inline constexpr bool reuse_memory = true;
#endif

inline constexpr size_t alignment = 64;

/// Aligned memory from a pool. A training step asks for the same sizes each time, so after the first one it causes no
/// page faults.
void* pool_allocate(uint64_t bytes);
void pool_release(void* data, size_t bytes) noexcept;

}  // namespace gradcast::detail::cpu
