#include "onnx_proto/codec.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/unknown_field_set.h>
#include <google/protobuf/util/json_util.h>
#include <google/protobuf/util/type_resolver_util.h>

#include <array>

#include "descriptors.h"
#include "kernels/os.h"
#include "onnx_proto/newer_fields.h"

namespace gradcast::detail::proto {
namespace {

namespace io = google::protobuf::io;
namespace util = google::protobuf::util;

/// The file from its start, block by block, so that it is never in memory beside its messages.
class FileBlocks : io::CopyingInputStream {
 public:
  explicit FileBlocks(InputFile& file) : file_(file) { file.seek(0); }
  io::ZeroCopyInputStream* stream() { return &adaptor_; }

 private:
  int Read(void* buffer, int size) override {
    const auto count = static_cast<int>(std::min<uint64_t>(size, file_.remaining()));
    file_.read(buffer, count, "model");
    return count;
  }

  InputFile& file_;
  io::CopyingInputStreamAdaptor adaptor_{this, 1 << 16};
};

constexpr const char* model_url = "type.googleapis.com/gradcast_onnx.ModelProto";

std::unique_ptr<util::TypeResolver> type_resolver() {
  return std::unique_ptr<util::TypeResolver>(
      util::NewTypeResolverForDescriptorPool("type.googleapis.com", &with_newer_fields()));
}

}  // namespace

bool parse_file(InputFile& file, Message& message) {
  return message.ParseFromZeroCopyStream(FileBlocks(file).stream());
}

std::string field_start(uint32_t number, uint64_t length) {
  constexpr uint32_t length_delimited = 2;
  std::array<uint8_t, 16> bytes{};
  uint8_t* end = io::CodedOutputStream::WriteTagToArray(number << 3 | length_delimited, bytes.data());
  return {bytes.data(), io::CodedOutputStream::WriteVarint64ToArray(length, end)};
}

std::vector<std::string> newer_values(const Fields& fields, const NewerField& field) {
  if (fields.empty()) return {};
  google::protobuf::UnknownFieldSet unknown;
  if (!unknown.ParseFromString(fields)) fail("the fields of a ", field.owner, " are damaged");
  std::vector<std::string> elements;
  for (int i = 0; i < unknown.field_count(); ++i) {
    const google::protobuf::UnknownField& found = unknown.field(i);
    if (found.number() == field.number && found.type() == found.TYPE_LENGTH_DELIMITED)
      elements.emplace_back(found.length_delimited());
  }
  return elements;
}

std::string model_to_json(const ModelProto& model) {
  std::string json;
  const auto status = util::BinaryToJsonString(type_resolver().get(), model_url, model.SerializeAsString(), &json);
  if (!status.ok()) fail("export: cannot write the model as JSON: ", status.ToString());
  return json;
}

std::string model_bytes_from_json(std::string_view text) {
  util::JsonParseOptions options;
  options.ignore_unknown_fields = true;
  const os::PlainNumbers plain_numbers;  // Protobuf reads a number in quotes by the thread's locale.
  std::string bytes;
  const auto status =
      util::JsonToBinaryString(type_resolver().get(), model_url, {text.data(), text.size()}, &bytes, options);
  if (!status.ok()) fail(std::string(status.message()));
  return bytes;
}

}  // namespace gradcast::detail::proto
