#include <gradcast/data/idx.h>
#include <zlib.h>

#include "testing.h"

using namespace testing;
using namespace std::string_literals;

namespace {

const std::string two_by_two = "\0\0\x08\x02\0\0\0\x02\0\0\0\x02\x01\x02\x03\xFF"s;

Tensor read_as_idx(const std::string& bytes) {
  const TempFolder folder;
  write_bytes(folder / "file", bytes);
  return data::read_idx(folder / "file");
}

std::string gzipped(const std::string& bytes) {
  const TempFolder folder;
  gzFile file = gzopen((folder / "file").c_str(), "wb");
  gzwrite(file, bytes.data(), bytes.size());
  gzclose(file);
  return read_bytes(folder / "file");
}

}  // namespace

TEST_CASE("IDX files read plain or gzip, in each element type") {
  CHECK_SAME(read_as_idx(two_by_two), tensor<uint8_t>({1, 2, 3, 255}, {2, 2}));
  CHECK_SAME(read_as_idx(gzipped(two_by_two)), read_as_idx(two_by_two));
  CHECK_SAME(read_as_idx("\0\0\x09\0\xFE"s), scalar(-2, int8));
  CHECK_SAME(read_as_idx("\0\0\x0B\0\xFF\x00"s), scalar(-256, int16));
  CHECK_SAME(read_as_idx("\0\0\x0C\0\0\x01\0\0"s), scalar(65536, int32));
  CHECK_SAME(read_as_idx("\0\0\x0D\0\x3F\xC0\0\0"s), scalar(1.5));
  CHECK_SAME(read_as_idx("\0\0\x0E\0\x3F\xF8\0\0\0\0\0\0"s), scalar(1.5, float64));
}

TEST_CASE("damaged IDX files are refused with the cause") {
  CHECK_ERROR("No such file", data::read_idx("missing.idx"));
  CHECK_ERROR("not an IDX file", read_as_idx("label,pixel1\n"));
  CHECK_ERROR("element type 7", read_as_idx("\0\0\x07\0"s));
  CHECK_ERROR("goes on after", read_as_idx(two_by_two + "x"));
  CHECK_ERROR("ends after 0 of the 4294967295 bytes", read_as_idx("\0\0\x08\x01\xFF\xFF\xFF\xFF"s));
  CHECK_ERROR("exceed", read_as_idx("\0\0\x08\x03"s + std::string(12, '\xFF')));
  std::string packed = gzipped(two_by_two);
  for (const std::string& whole : {two_by_two, packed}) {
    for (size_t length = 0; length < whole.size(); ++length)
      CHECK_ERROR("read_idx: '", read_as_idx(whole.substr(0, length)));
  }
  packed[packed.size() - 6] ^= 1;
  CHECK_ERROR("damaged", read_as_idx(packed));
}
