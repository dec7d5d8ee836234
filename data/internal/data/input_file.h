#pragma once

#include <algorithm>
#include <filesystem>
#include <memory>

#include "kernels/message.h"
#include "kernels/os.h"

namespace gradcast::detail {

/// Untrusted bytes, in a file or in memory. Their number is known, so a reader can check a size before it allocates.
class InputFile {
 public:
  /// `reader` begins every message.
  InputFile(const char* reader, const std::filesystem::path& path);
  /// Borrows `bytes`.
  static InputFile in_memory(const char* reader, std::string_view bytes);

  uint64_t remaining() const { return size_ - position_; }
  /// Goes to a byte, or to the end if there are fewer.
  void seek(uint64_t position) { position_ = std::min(position, size_); }
  /// Fails unless `count` more bytes exist. `what` is the part of the file that they are.
  void require(uint64_t count, std::string_view what) const;
  void read(void* destination, uint64_t count, std::string_view what);
  std::string take(uint64_t count, std::string_view what);
  uint64_t take_little_endian(int bytes, std::string_view what);
  /// The next bytes, at most `count`, which stay unread.
  std::string peek(uint64_t count);

  template <class... Parts>
  [[noreturn]] void reject(const Parts&... parts) const {
    fail(prefix_, parts...);
  }

 private:
  InputFile() = default;
  void reject_lfs_pointer();

  std::string prefix_;
  std::shared_ptr<os::File> file_;
  std::string_view memory_;
  uint64_t size_ = 0, position_ = 0;
};

/// Text from a file, quoted and shortened for a message.
std::string quoted_text(std::string_view text);

}  // namespace gradcast::detail
