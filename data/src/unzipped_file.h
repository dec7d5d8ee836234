#pragma once

#include <filesystem>
#include <functional>

namespace gradcast::detail {

/// Fills `to` with the next bytes and gives their number, which is less than `count` only at the end.
using ReadBytes = std::function<size_t(void* to, size_t count)>;

/// A file's contents, inflated if it is gzip. `reader` begins every message.
ReadBytes open_unzipped(const char* reader, const std::filesystem::path& path);

}  // namespace gradcast::detail
