#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <mutex>

#include "cuda_module.h"
#include "kernels/message.h"
#include "kernels/os.h"

namespace gradcast::detail {
namespace {

std::mutex loader_mutex;
std::atomic<CudaModule*> loaded_module = nullptr;
bool tf32_allowed = false;

std::vector<std::filesystem::path> module_candidates() {
  if (const char* chosen = std::getenv("GRADCAST_CUDA_MODULE")) return {chosen};
  const std::filesystem::path name = "libgradcast_cuda.so";
  std::vector<std::filesystem::path> paths;
  // In a build folder, the module lies at the top and programs up to two folders below.
  const std::filesystem::path own = std::filesystem::path(os::path_of_this_code()).parent_path();
  for (const auto& folder :
       {own, own.parent_path(), own.parent_path().parent_path(), std::filesystem::path(GC_LIBDIR)}) {
    std::error_code ignored;
    const bool is_ours = folder == own || folder == GC_LIBDIR || exists(folder / "meson-info", ignored);
    if (is_ours && folder.is_absolute() && exists(folder / name, ignored)) paths.push_back(folder / name);
  }
  paths.push_back(name);
  return paths;
}

CudaModule& cuda_module() {
  if (CudaModule* module = loaded_module) return *module;
  const std::lock_guard lock(loader_mutex);
  const std::string path = module_candidates().front().string();
  std::string problem;
  void* library = os::open_library(path, problem);
  void* entry = library == nullptr ? nullptr : os::find_symbol(library, "gradcast_cuda_module", problem);
  if (entry == nullptr) {
    fail("cuda: cannot load gradcast's CUDA module (", problem,
         "). It is built where nvcc is found, needs cuBLAS, and GRADCAST_CUDA_MODULE can give its path");
  }
  CudaModule* module = reinterpret_cast<decltype(gradcast_cuda_module)*>(entry)(GC_VERSION);
  if (module == nullptr) fail("cuda: '", path, "' belongs to another version than gradcast ", GC_VERSION);
  module->allow_tf32(tf32_allowed);
  loaded_module = module;
  return *module;
}

}  // namespace

Backend& cuda_backend(int index) { return cuda_module().backend(index); }

}  // namespace gradcast::detail

namespace gradcast {

using namespace detail;

int cuda_device_count() {
  try {
    return cuda_module().device_count();
  } catch (const Error&) {
    return 0;
  }
}

void synchronize(Device device) { backend_of(device).synchronize(); }

void set_allow_tf32(bool allowed) {
  const std::lock_guard lock(loader_mutex);
  tf32_allowed = allowed;
  if (CudaModule* module = loaded_module) module->allow_tf32(allowed);
}

}  // namespace gradcast
