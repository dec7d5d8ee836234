#pragma once

#include <gradcast/tensor.h>

#include <filesystem>

namespace gradcast::data {

/// Reads an IDX file (the format of MNIST), plain or gzip. 8- and 16-bit signed integers become int32.
Tensor read_idx(const std::filesystem::path& path);

}  // namespace gradcast::data
