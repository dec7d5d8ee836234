#pragma once

#include <gradcast/tensor.h>

#include <filesystem>
#include <map>
#include <string_view>

namespace gradcast::data {

/// What a safetensors file holds.
struct TensorFile {
  std::map<std::string, Tensor> tensors;
  std::map<std::string, std::string> metadata{};
};

/// Tensors keep their types, but bfloat16 becomes float32.
GC_API TensorFile read_safetensors(const std::filesystem::path& path);
GC_API TensorFile from_safetensors_bytes(std::string_view bytes);

/// The same contents give the same bytes. Whatever happens, a previous file at `path` stays whole.
GC_API void write_safetensors(const std::filesystem::path& path, const TensorFile& contents);
GC_API std::string to_safetensors_bytes(const TensorFile& contents);

}  // namespace gradcast::data
