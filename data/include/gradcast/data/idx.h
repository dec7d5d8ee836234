#pragma once

#include <gradcast/tensor.h>

#include <filesystem>

namespace gradcast::data {

/// Reads an IDX file (the format of MNIST), plain or gzip. The elements keep their type.
GC_API Tensor read_idx(const std::filesystem::path& path);

}  // namespace gradcast::data
