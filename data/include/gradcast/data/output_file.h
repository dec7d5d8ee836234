#pragma once

#include <gradcast/api.h>

#include <filesystem>
#include <memory>
#include <string_view>

namespace gradcast::detail {
class AtomicFile;
}

namespace gradcast::data {

/// A file that is written as gradcast writes its own: beside its target, whose place and permissions it takes on
/// `commit`. Until then the previous file stays whole, and a second `OutputFile` for the same target waits.
class GC_API OutputFile {
 public:
  /// Follows links and creates missing folders. A folder, a pipe or a device at `path` is an error.
  explicit OutputFile(const std::filesystem::path& path);
  /// Without a `commit`, discards what was written.
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view bytes);
  /// Returns when the disk has the file under its name. Nothing can be written afterwards.
  void commit();

 private:
  std::unique_ptr<detail::AtomicFile> file_;
};

/// The absolute path, free of links, that a write to `path` would replace or create. This writes nothing, but fails
/// where the write would: at a folder, a pipe or a device, or in a folder that cannot be written to.
GC_API std::filesystem::path destination_of(const std::filesystem::path& path);

}  // namespace gradcast::data
