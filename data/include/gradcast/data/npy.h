#pragma once

#include <gradcast/tensor.h>

#include <filesystem>

namespace gradcast::data {

/// Reads an array that `numpy.save` wrote, in C or Fortran order and either byte order. The elements keep their
/// type.
GC_API Tensor read_npy(const std::filesystem::path& path);

/// Writes a file for `numpy.load`. Whatever happens, a previous file at `path` stays whole.
GC_API void write_npy(const std::filesystem::path& path, const Tensor& tensor);
GC_API std::string to_npy_bytes(const Tensor& tensor);

}  // namespace gradcast::data
