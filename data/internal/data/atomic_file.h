#pragma once

#include <filesystem>
#include <string_view>

#include "kernels/os.h"

namespace gradcast::detail {

inline constexpr const char* partial_suffix = ".partial";

/// A file that is written beside its target and takes the target's place on `commit`. Whatever happens before that,
/// the previous file stays whole. Missing folders are created.
class AtomicFile {
 public:
  /// Until `commit`, the file is hidden and has `suffix` after the target's name.
  explicit AtomicFile(const std::filesystem::path& target, const char* suffix = partial_suffix);
  ~AtomicFile();
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;

  void write(std::string_view bytes);
  void commit();

 private:
  void check(const char* action, std::error_code error) const;

  std::filesystem::path target_, temporary_;
  os::File file_;
};

/// Makes writers take turns at a target that is several files. It leaves nothing behind.
class WriterLock {
 public:
  explicit WriterLock(const std::filesystem::path& target) : never_committed_(target, ".lock") {}

 private:
  AtomicFile never_committed_;
};

void write_file(const std::filesystem::path& target, std::string_view bytes);

/// Removes the file, if it is there, and what a killed write to it left.
void remove_file(const std::filesystem::path& target);

/// Makes the renames so far in the file's folder reach the disk before any later ones.
void sync_folder_of(const std::filesystem::path& file);

/// Whether anything has this name, even a broken link.
bool is_present(const std::filesystem::path& path);

/// Where a write to `path` goes: the path itself, unless it is a symbolic link.
std::filesystem::path link_target(const std::filesystem::path& path);

}  // namespace gradcast::detail
