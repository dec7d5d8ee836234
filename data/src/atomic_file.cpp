#include "data/atomic_file.h"

#include <tuple>

#include "kernels/message.h"

namespace gradcast::detail {
namespace {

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
  check("create", file_.open_to_write_alone(temporary_));
}

AtomicFile::~AtomicFile() {
  if (!temporary_.empty()) std::ignore = os::remove_name(temporary_);
}

void AtomicFile::write(std::string_view bytes) { check("write", file_.write(bytes)); }

void AtomicFile::commit() {
  file_.take_permissions_of(target_);
  check("write", file_.truncate());
  check("write", file_.sync());
  std::error_code error;
  std::filesystem::rename(temporary_, target_, error);
  check("replace", error);
  temporary_.clear();
}

void AtomicFile::check(const char* action, std::error_code error) const {
  if (error) fail("cannot ", action, " '", target_.string(), "': ", error.message());
}

void write_file(const std::filesystem::path& target, std::string_view bytes) {
  AtomicFile file(target);
  file.write(bytes);
  file.commit();
}

void remove_file(const std::filesystem::path& target) {
  for (const std::filesystem::path& path : {temporary_for(target, partial_suffix), target}) {
    if (!is_present(path)) continue;
    if (const auto error = os::remove_name(path)) fail("cannot remove '", path.string(), "': ", error.message());
  }
}

// Some file systems cannot sync a folder, which is no reason to fail a save.
void sync_folder_of(const std::filesystem::path& file) {
  os::File folder;
  if (!folder.open_to_read(file.has_parent_path() ? file.parent_path() : ".")) std::ignore = folder.sync();
}

bool is_present(const std::filesystem::path& path) {
  std::error_code ignored;
  return exists(std::filesystem::symlink_status(path, ignored));
}

std::filesystem::path link_target(const std::filesystem::path& path) {
  std::error_code error;
  if (!std::filesystem::is_symlink(path, error)) return path;
  std::filesystem::path target = std::filesystem::weakly_canonical(path, error);
  if (error) fail("cannot write '", path.string(), "': ", error.message());
  return target;
}

}  // namespace gradcast::detail
