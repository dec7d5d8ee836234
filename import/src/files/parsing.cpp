#include "parsing.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/wire_format_lite.h>

#include "file_limits.h"
#include "json_parsing.h"

namespace gradcast::detail::importing {
namespace {

namespace protobuf = google::protobuf;

/// The file from its start, block by block, so that it is never in memory beside its messages.
class FileBlocks : protobuf::io::CopyingInputStream {
 public:
  explicit FileBlocks(InputFile& file) : file_(file) { file.seek(0); }
  protobuf::io::ZeroCopyInputStream* stream() { return &adaptor_; }

 private:
  int Read(void* buffer, int size) override {
    const auto count = static_cast<int>(std::min<uint64_t>(size, file_.remaining()));
    file_.read(buffer, count, "model");
    position_ += count;
    return count;
  }

  int Skip(int size) override {
    const auto count = static_cast<int>(std::min<uint64_t>(size, file_.remaining()));
    file_.seek(position_ += count);
    return count;
  }

  InputFile& file_;
  uint64_t position_ = 0;
  protobuf::io::CopyingInputStreamAdaptor adaptor_{this, 1 << 16};
};

/// Walks over the fields without keeping any. The parser has no limit on their number, and gives no reasons.
class FieldCensus {
 public:
  FieldCensus(InputFile& file, int size) : blocks_(file), input_(blocks_.stream()), size_(size) {}

  void walk(const protobuf::Descriptor& type, int end, int depth) {
    using Wire = protobuf::internal::WireFormatLite;
    if (depth > limits::nesting) fail("found messages nested more than ", limits::nesting, " deep");
    while (input_.CurrentPosition() < end) {
      const uint32_t tag = input_.ReadTag();
      if (Wire::GetTagWireType(tag) != Wire::WIRETYPE_LENGTH_DELIMITED) {
        if (!Wire::SkipField(&input_, tag)) reject();
        continue;
      }
      if (++count_ > limits::fields) fail("found more than ", limits::fields, " messages, strings and lists");
      const protobuf::FieldDescriptor* field = type.FindFieldByNumber(Wire::GetTagFieldNumber(tag));
      int length = 0;
      if (!input_.ReadVarintSizeAsInt(&length)) reject();
      const int start = input_.CurrentPosition();
      if (depth == 0 && field != nullptr && length > size_ - start)
        fail("the file is truncated: it ends after ", size_ - start, " of the ", length, " bytes of its ",
             field->name());
      if (length > end - start) reject();
      if (field != nullptr && field->message_type() != nullptr) {
        walk(*field->message_type(), start + length, depth + 1);
      } else if (!input_.Skip(length)) {
        reject();
      }
    }
  }

 private:
  [[noreturn]] void reject() const {
    fail("the file is not an ONNX model, or is truncated or damaged near byte ", input_.CurrentPosition());
  }

  FileBlocks blocks_;
  protobuf::io::CodedInputStream input_;
  int size_;
  uint64_t count_ = 0;
};

void reject_other_formats(std::string_view start) {
  constexpr std::pair<std::string_view, const char*> formats[] = {
      {"<", "an HTML or XML page, as from a download that failed"},
      {"PK\x03\x04", "a zip archive, such as PyTorch's .pt files"},
      {"\x80\x02", "a Python pickle"},
      {"\x80\x03", "a Python pickle"},
      {"\x80\x04", "a Python pickle"},
      {"\x80\x05", "a Python pickle"},
      {"\x1f\x8b", "a gzip archive"},
      {"\x89HDF", "an HDF5 file"},
      {"GGUF", "a GGUF file"},
      {"\xff\xfe", "text in UTF-16, where JSON must be UTF-8"},
      {"\xfe\xff", "text in UTF-16, where JSON must be UTF-8"},
  };
  start.remove_prefix(std::min(start.find_first_not_of(" \t\r\n"), start.size()));
  for (const auto& [magic, description] : formats) {
    if (start.starts_with(magic)) fail("expected an ONNX model, but found ", description);
  }
}

void require_parsable_size(const InputFile& file) {
  if (file.remaining() > limits::file_bytes)
    fail("the file has ", file.remaining(), " bytes, but protobuf allows 2 GiB; larger models need external data");
}

proto::ModelProto parse_protobuf(InputFile& file) {
  proto::ModelProto model;
  parse_message(file, model);
  return model;
}

}  // namespace

void parse_message(InputFile& file, protobuf::Message& message) {
  require_parsable_size(file);
  const auto size = static_cast<int>(file.remaining());
  FieldCensus(file, size).walk(*message.GetDescriptor(), size, 0);
  if (!message.ParseFromZeroCopyStream(FileBlocks(file).stream())) fail("the file is not an ONNX model, or is damaged");
}

proto::ModelProto parse_model(InputFile& file, Encoding encoding) {
  if (file.remaining() == 0) fail("the file is empty");
  const std::string start = file.peek(4096);
  reject_other_formats(start);
  if (encoding != Encoding::Json && !starts_like_json(start)) return parse_protobuf(file);
  if (encoding == Encoding::Protobuf) fail("found JSON, expected protobuf; a model in JSON needs the extension .json");
  require_parsable_size(file);
  const std::string bytes = json_to_protobuf(file.take(file.remaining(), "text"));
  InputFile converted = InputFile::in_memory("JSON", bytes);
  return parse_protobuf(converted);
}

}  // namespace gradcast::detail::importing
