#include <gradcast/device.h>

#include <charconv>

#include "kernels/message.h"

namespace gradcast {

using namespace detail;

Device::Device(const std::string& name) {
  if (name == "cpu") return;
  constexpr std::string_view prefix = "cuda:";
  const char* end = name.data() + name.size();
  int index = 0;
  const auto has_index = [&] {
    const auto [rest, error] = std::from_chars(name.data() + prefix.size(), end, index);
    return error == std::errc() && rest == end;
  };
  if (name != "cuda" && !(name.starts_with(prefix) && has_index()))
    fail("found the device '", name, "', expected cpu, cuda or such as cuda:1");
  *this = cuda(index);
}

Device cuda(int index) {
  constexpr int most_gpus = 1024;
  if (index < 0 || index >= most_gpus) fail("cuda: found the index ", index, ", expected 0 to ", most_gpus - 1);
  Device device;
  device.gpu_ = static_cast<short>(index);
  return device;
}

std::string to_string(Device device) { return device.is_cpu() ? "cpu" : message("cuda:", device.index()); }

}  // namespace gradcast
