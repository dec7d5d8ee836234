#pragma once

#include <filesystem>
#include <string_view>

namespace gradcast::detail {

/// A file that is written beside its target and takes the target's place on `commit`. Whatever happens before that,
/// the previous file stays whole. Missing folders are created.
class AtomicFile {
 public:
  explicit AtomicFile(const std::filesystem::path& target);
  ~AtomicFile();
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;

  void write(std::string_view bytes);
  void commit();

 private:
  [[noreturn]] void fail_with_errno(const char* action) const;

  std::filesystem::path target_, temporary_;
  int descriptor_ = -1;
};

void write_file(const std::filesystem::path& target, std::string_view bytes);

}  // namespace gradcast::detail
