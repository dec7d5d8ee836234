#include "data/atomic_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "kernels/message.h"

namespace gradcast::detail {
namespace {

bool is_still_at(int descriptor, const std::filesystem::path& path) {
  struct stat opened {};
  struct stat named {};
  return fstat(descriptor, &opened) == 0 && lstat(path.c_str(), &named) == 0 && opened.st_ino == named.st_ino;
}

std::filesystem::path temporary_for(const std::filesystem::path& target, const char* suffix) {
  return target.parent_path() / ("." + target.filename().string() + suffix);
}

}  // namespace

// The temporary name is fixed, so the next save reuses what a killed one left. A lock makes writers take turns.
AtomicFile::AtomicFile(const std::filesystem::path& target, const char* suffix)
    : target_(link_target(target)), temporary_(temporary_for(target_, suffix)) {
  std::error_code error;
  if (target_.has_parent_path()) std::filesystem::create_directories(target_.parent_path(), error);
  if (error) fail("cannot write '", target.string(), "': ", error.message());
  do {
    if (descriptor_ >= 0) close(descriptor_);
    descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (descriptor_ < 0) fail_with_errno("create");
    while (flock(descriptor_, LOCK_EX) != 0 && errno == EINTR) {
    }
  } while (!is_still_at(descriptor_, temporary_));
}

AtomicFile::~AtomicFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
  close(descriptor_);
}

void AtomicFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail_with_errno("write");
    if (written > 0) bytes.remove_prefix(written);
  }
}

void AtomicFile::commit() {
  struct stat previous {};
  if (stat(target_.c_str(), &previous) == 0) fchmod(descriptor_, previous.st_mode & 0777);
  if (ftruncate(descriptor_, lseek(descriptor_, 0, SEEK_CUR)) != 0 || fsync(descriptor_) != 0) fail_with_errno("write");
  if (rename(temporary_.c_str(), target_.c_str()) != 0) fail_with_errno("replace");
  temporary_.clear();
}

void AtomicFile::fail_with_errno(const char* action) const {
  const std::string cause = std::generic_category().message(errno);
  fail("cannot ", action, " '", target_.string(), "': ", cause);
}

void write_file(const std::filesystem::path& target, std::string_view bytes) {
  AtomicFile file(target);
  file.write(bytes);
  file.commit();
}

void remove_file(const std::filesystem::path& target) {
  for (const std::filesystem::path& path : {temporary_for(target, partial_suffix), target}) {
    if (!is_present(path) || unlink(path.c_str()) == 0) continue;
    const std::string cause = std::generic_category().message(errno);
    fail("cannot remove '", path.string(), "': ", cause);
  }
}

// Some file systems cannot sync a folder, which is no reason to fail a save.
void sync_folder_of(const std::filesystem::path& file) {
  const int folder = open(file.has_parent_path() ? file.parent_path().c_str() : ".", O_RDONLY | O_CLOEXEC);
  if (folder < 0) return;
  fsync(folder);
  close(folder);
}

bool is_present(const std::filesystem::path& path) {
  struct stat status {};
  return lstat(path.c_str(), &status) == 0;
}

std::filesystem::path link_target(const std::filesystem::path& path) {
  std::error_code error;
  if (!std::filesystem::is_symlink(path, error)) return path;
  std::filesystem::path target = std::filesystem::weakly_canonical(path, error);
  if (error) fail("cannot write '", path.string(), "': ", error.message());
  return target;
}

}  // namespace gradcast::detail
