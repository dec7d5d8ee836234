#pragma once

#include <gradcast/nn/module.h>

#include <filesystem>

namespace gradcast {

/// Writes `module.state_dict()` as safetensors, under PyTorch's names and in its layouts.
GC_API void save_weights(const nn::ModuleBase& module, const std::filesystem::path& path);

/// `module.load_state_dict` of a safetensors file, which may hold float16 or bfloat16. After an error nothing has
/// changed.
GC_API LoadResult load_weights(const nn::ModuleBase& module, const std::filesystem::path& path,
                               LoadOptions options = {});

}  // namespace gradcast
