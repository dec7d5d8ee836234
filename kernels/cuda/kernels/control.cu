#include <cstring>

#include "launch.cuh"

namespace gradcast::detail::gpu {

struct SmallBytes {
  char bytes[most_small_bytes];
};

void write_small(void* to, const void* host, size_t bytes) {
  SmallBytes small{};
  std::memcpy(small.bytes, host, bytes);
  char* target = static_cast<char*>(to);
  for_each_index(static_cast<int64_t>(bytes), [=] __device__(int64_t i) { target[i] = small.bytes[i]; });
}

}  // namespace gradcast::detail::gpu
