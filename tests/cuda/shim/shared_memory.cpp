#include "shared_memory.h"

#include <link.h>

#include <algorithm>
#include <cstdint>

namespace shim {
namespace {

std::span<char> thread_local_variables() {
  static thread_local char one_of_them = 0;
  std::span<char> found(&one_of_them, 1);
  const auto widen = [](dl_phdr_info* binary, size_t /*size*/, void* result) {
    auto& variables = *static_cast<std::span<char>*>(result);
    auto* start = static_cast<char*>(binary->dlpi_tls_data);
    const uintptr_t offset = reinterpret_cast<uintptr_t>(variables.data()) - reinterpret_cast<uintptr_t>(start);
    for (const auto& segment : std::span(binary->dlpi_phdr, binary->dlpi_phnum)) {
      if (segment.p_type != PT_TLS || offset >= segment.p_memsz) continue;
      variables = {start, segment.p_memsz};
      return 1;
    }
    return 0;
  };
  dl_iterate_phdr(widen, &found);
  return found;
}

}  // namespace

void SharedMemory::use() {
  if (holds_garbage_) return;
  if (variables_.empty()) {
    variables_ = thread_local_variables();
    saved_.assign(variables_.begin(), variables_.end());
  }
  std::fill(variables_.begin(), variables_.end(), static_cast<char>(0xFF));
  holds_garbage_ = true;
}

void SharedMemory::restore() {
  std::copy_n(saved_.begin(), variables_.size(), variables_.begin());
  variables_ = {};
}

}  // namespace shim
