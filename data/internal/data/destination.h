#pragma once

#include <filesystem>

namespace gradcast::detail {

/// Where a write to `path` goes: every link on the way is followed, also one whose target does not exist yet. Fails
/// unless that place is free or holds a regular file.
std::filesystem::path resolve_destination(const std::filesystem::path& path);

/// The parent, which is "." for a bare name.
std::filesystem::path folder_of(const std::filesystem::path& file);

/// Whether anything has this name, even a broken link.
bool is_present(const std::filesystem::path& path);

}  // namespace gradcast::detail
