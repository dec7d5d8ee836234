#include "external_data.h"

#include <algorithm>
#include <charconv>
#include <optional>

#include "autograd/value.h"
#include "data/input_file.h"
#include "file_limits.h"

namespace gradcast::detail::importing {
namespace {

bool lies_within(const std::filesystem::path& file, const std::filesystem::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), file.begin(), file.end()).first == folder.end();
}

std::optional<uint64_t> byte_count_at(const std::map<std::string, std::string>& place, const char* key) {
  const auto found = place.find(key);
  if (found == place.end()) return std::nullopt;
  const std::string& text = found->second;
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size())
    fail("found the ", key, " ", quoted_text(text), ", expected a number of bytes");
  return number;
}

}  // namespace

std::filesystem::path file_beside(const std::filesystem::path& referrer, const std::string& location) {
  namespace fs = std::filesystem;
  const fs::path relative = fs::path(location).lexically_normal();
  if (location.empty() || location.find('\0') != location.npos || relative.has_root_path() || *relative.begin() == "..")
    fail("found the path ", quoted_text(location), ", expected a relative one that stays in the model's folder");
  try {
    const fs::path folder = fs::canonical(fs::absolute(referrer).parent_path());
    const fs::path real_folder = fs::canonical(referrer).parent_path();
    const fs::path file = fs::canonical((fs::exists(folder / relative) ? folder : real_folder) / relative);
    if (!lies_within(file, folder) && !lies_within(file, real_folder))
      fail("the path ", quoted_text(location), " leaves the model's folder through a link");
    return file;
  } catch (const fs::filesystem_error& error) {
    fail("cannot open ", quoted_text(location), " in the model's folder: ", error.code().message());
  }
}

Tensor StoredType::make(const std::function<void(char*)>& fill) const {
  Shape shape;
  for (const int64_t size : sizes) shape.push_back(size);
  const Tensor tensor = uninitialized(dtype, shape);
  char* elements = static_cast<char*>(value_of(tensor).view.data);
  fill(elements);
  if (dtype == boolean) std::transform(elements, elements + bytes, elements, [](char byte) { return byte != 0; });
  return tensor;
}

Tensor ExternalFiles::read(const StoredType& type, const std::map<std::string, std::string>& place) {
  const std::string location = place.contains("location") ? place.at("location") : "";
  if (model_.empty()) fail("its data is in the file ", quoted_text(location), "; load the model from its path");
  const std::filesystem::path path = file_beside(model_, location);
  const uint64_t offset = byte_count_at(place, "offset").value_or(0);
  if (const uint64_t length = byte_count_at(place, "length").value_or(type.bytes); length != type.bytes)
    fail("found the length ", length, ", but ", type.dtype, type.sizes, " takes ", type.bytes, " bytes");

  DataFile& known = files_[path];
  Tensor& tensor = known.by_offset[{offset, type}];
  if (tensor.defined()) {  // A bundle stores equal tensors once.
    if ((bytes_repeated_ += type.bytes) > limits::repeated_bytes)
      fail("tensors that repeat a range of a data file take more than ", limits::repeated_bytes >> 30, " GiB");
    return tensor;
  }
  InputFile file("external data", path);
  const uint64_t size = file.remaining();
  if (offset > size || type.bytes > size - offset)
    file.reject("the file has ", size, " bytes, but the tensor needs ", type.bytes, " from offset ", offset);
  if ((known.bytes_read += type.bytes) / 2 > size)
    file.reject("overlapping tensors take more than twice the file's size");
  if ((bytes_read_ += type.bytes) > limits::external_bytes)
    fail("the external data takes more than ", limits::external_bytes >> 30, " GiB");
  file.seek(offset);
  return tensor = type.make([&](char* elements) { file.read(elements, type.bytes, "tensor"); });
}

}  // namespace gradcast::detail::importing
