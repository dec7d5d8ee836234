#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace fuzzing {

using Seeds = std::vector<std::string>;

struct Target {
  std::string name;  ///< Also the extension of its files.
  /// May throw `gradcast::Error`, and nothing else.
  void (*read)(const std::filesystem::path& file);
  Seeds (*seeds)();

  /// Returns the reader's error, or nothing if it takes the bytes.
  std::string try_bytes(std::string_view bytes) const;
};

std::span<const Target> targets();

/// A file beside each input, for models with external data.
inline constexpr const char* data_file_name = "weights.data";

std::filesystem::path scratch_file(const std::string& name);

Seeds onnx_seeds();
Seeds json_seeds();
Seeds safetensors_seeds();
Seeds npy_seeds();
Seeds idx_seeds();
Seeds csv_seeds();

}  // namespace fuzzing
