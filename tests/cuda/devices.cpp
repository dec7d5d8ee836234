#include "devices.h"

#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>

namespace testing {

Tensors all_to(Device device, Tensors tensors) {
  for (Tensor& tensor : tensors) tensor = tensor.to(device);
  return tensors;
}

shim::Controls& shim_controls() {
  const char* path = std::getenv("GRADCAST_CUDA_MODULE");
  void* module = path == nullptr ? nullptr : dlopen(path, RTLD_NOW);
  void* entry = module == nullptr ? nullptr : dlsym(module, "gradcast_cuda_shim");
  REQUIRE_MESSAGE(entry != nullptr, "GRADCAST_CUDA_MODULE must name the shim's module");
  return *reinterpret_cast<decltype(gradcast_cuda_shim)*>(entry)();
}

shim::Counters cuda_calls_during(const std::function<void()>& work) {
  shim::Counters& counters = shim_controls().counters = {};
  work();
  return counters;
}

bool is_in_new_process(const std::string& name) {
  if (std::getenv("GRADCAST_NEW_PROCESS") != nullptr) return true;
  const std::string program = std::filesystem::read_symlink("/proc/self/exe");
  std::FILE* child = popen(("GRADCAST_NEW_PROCESS=1 '" + program + "' '--test-case=" + name + "' 2>&1").c_str(), "r");
  REQUIRE(child != nullptr);
  std::string output;
  for (int next = 0; (next = std::fgetc(child)) != EOF;) output += static_cast<char>(next);
  INFO(output);
  CHECK(pclose(child) == 0);
  CHECK(output.find(" 1 passed") != std::string::npos);
  return false;
}

}  // namespace testing
