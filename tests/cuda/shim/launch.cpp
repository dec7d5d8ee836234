#include <sys/mman.h>
#include <unistd.h>

#include "device_memory.h"
#include "grid.h"
#include "streams.h"

namespace shim {
namespace {

void check_limits(const cudaLaunchConfig_t& config, size_t argument_bytes) {
  const auto within = [](dim3 sizes, dim3 most) {
    return sizes.x - 1 < most.x && sizes.y - 1 < most.y && sizes.z - 1 < most.z;
  };
  const dim3 block = config.blockDim;
  require(within(config.gridDim, {INT32_MAX, 65535, 65535}), cudaErrorInvalidConfiguration,
          "a grid has 1 to 2^31 - 1 blocks along x, and 1 to 65,535 along y and z");
  require(within(block, {1024, 1024, 64}) && block.x * block.y * block.z <= 1024, cudaErrorInvalidConfiguration,
          "a block has 1 to 1,024 threads, and at most 64 along z");
  require(config.dynamicSmemBytes == 0, cudaErrorInvalidValue, "the shim has only static shared memory");
  require(argument_bytes <= 4096, cudaErrorInvalidValue, "a kernel has at most 4 KB of arguments");
}

// Programs, heaps and stacks lie above the first bound, and numbers are unlikely to hit one of their pages.
bool is_host_address(char* address) {
  const auto bits = reinterpret_cast<uintptr_t>(address);
  if (bits < 0x5000'0000'0000 || bits >= 0x1'0000'0000'0000) return false;
  unsigned char resident = 0;
  return mincore(address - bits % sysconf(_SC_PAGESIZE), 1, &resident) == 0 && (resident & 1) != 0;
}

void check_addresses(const char* argument, size_t bytes) {
  for (size_t at = 0; at + sizeof(char*) <= bytes; at += sizeof(char*)) {
    char* word = nullptr;
    std::memcpy(&word, argument + at, sizeof(word));
    const int owner = owner_of(word);
    require(owner == no_device ? !is_host_address(word) : owner == current_device, cudaErrorIllegalAddress,
            "the kernel's arguments hold an address of the host or of another device");
  }
}

}  // namespace

cudaError_t launch(const cudaLaunchConfig_t& config, std::function<void()> thread, const void* argument, size_t bytes) {
  return call([&] {
    check_limits(config, bytes);
    if (argument != nullptr) check_addresses(static_cast<const char*>(argument), bytes);
    submit(config.stream, [grid = config.gridDim, block = config.blockDim, body = std::move(thread)] {
      if (const char* failure = run_grid(grid, block, body)) fail_work(failure);
    });
    if (!config.stream->captures) ++controls.counters.launches;
  });
}

}  // namespace shim
