#include "onnx_proto/codec.h"

#include "encoding.h"
#include "json.h"
#include "onnx_proto/newer_fields.h"

namespace gradcast::detail::proto {

bool parse_file(InputFile& file, Message& message) {
  file.seek(0);
  return message.ParseFromString(file.take(file.remaining(), "model"));
}

std::string field_start(uint32_t number, uint64_t length) {
  std::string bytes;
  append_start(bytes, number, length);
  return bytes;
}

std::string model_to_json(const ModelProto& model) { return json_of(model); }
std::string model_bytes_from_json(std::string_view text) { return bytes_of_json(types::ModelProto, text); }

std::vector<std::string> newer_values(const Fields& fields, const NewerField& field) {
  const Values& values = fields.field(field.number).values();
  std::vector<std::string> elements = values.texts;
  for (const auto& element : values.messages) elements.push_back(element->SerializeAsString());
  return elements;
}

}  // namespace gradcast::detail::proto
