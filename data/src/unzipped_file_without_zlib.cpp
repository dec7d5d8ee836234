#include "data/input_file.h"
#include "unzipped_file.h"

namespace gradcast::detail {

ReadBytes open_unzipped(const char* reader, const std::filesystem::path& path) {
  InputFile file(reader, path);
  if (file.peek(2) == "\x1f\x8b") file.reject("found a gzip file, but gradcast was built without zlib");
  return [file](void* to, size_t count) mutable -> size_t {
    count = std::min<uint64_t>(count, file.remaining());
    file.read(to, count, "data");
    return count;
  };
}

}  // namespace gradcast::detail
