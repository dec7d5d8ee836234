#pragma once

#include <filesystem>
#include <memory>

#include "api.h"

namespace gradcast::detail::ort {

/// An object of ONNX Runtime's with the function that releases it.
template <class Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

/// A loaded ONNX Runtime, and what its sessions share.
struct Library : Api {
  std::string path, version;
  Env* env = nullptr;
  Allocator* allocator = nullptr;
  MemoryInfo* host_memory = nullptr;

  /// Turns a failure into an error that starts with `what`.
  void check(Status* status, std::string_view what = "ONNX Runtime failed") const;
};

/// The library at `wanted`; without one, that of GRADCAST_ONNXRUNTIME or the loader. It stays loaded for good.
const Library& open_library(const std::filesystem::path& wanted);

}  // namespace gradcast::detail::ort
