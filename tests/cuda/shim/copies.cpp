#include "device_memory.h"
#include "streams.h"

using namespace shim;

namespace {

void require_on_device(const void* data, size_t bytes) {
  require(is_allocated_on(current_device, data, bytes), cudaErrorInvalidValue,
          "the bytes are not within an allocation of the current device");
}

/// Whether it is pageable.
bool check_host_side(const void* host, size_t bytes) {
  require(host != nullptr && owner_of(host) == no_device, cudaErrorInvalidValue, "an address of the host is expected");
  if (is_pinned(host, bytes)) return false;
  require(!is_pinned(host, 1), cudaErrorInvalidValue, "the bytes go past the end of pinned memory");
  require_no_capture();
  return true;
}

}  // namespace

// Only pageable memory that is read is free again on return; for the rest CUDA promises nothing until a wait.
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t count, cudaMemcpyKind kind, cudaStream_t stream) {
  return call([&] {
    if (count == 0) return;
    if (kind != cudaMemcpyDeviceToHost) require_on_device(to, count);
    if (kind != cudaMemcpyHostToDevice) require_on_device(from, count);
    const auto* source = static_cast<const char*>(from);
    const auto* target = static_cast<const char*>(to);
    require(source + count <= target || target + count <= source, cudaErrorInvalidValue, "the two ranges overlap");
    if (kind == cudaMemcpyDeviceToHost) {
      check_host_side(to, count);
      ++controls.counters.copies_to_host;
    }
    if (kind == cudaMemcpyHostToDevice && check_host_side(from, count)) {
      submit(stream,
             [to, staged = std::vector(source, source + count)] { std::memcpy(to, staged.data(), staged.size()); });
    } else {
      submit(stream, [=] { std::memcpy(to, from, count); });
    }
  });
}

cudaError_t cudaMemsetAsync(void* data, int value, size_t count, cudaStream_t stream) {
  return call([&] {
    if (count == 0) return;
    require_on_device(data, count);
    submit(stream, [=] { std::memset(data, value, count); });
  });
}
