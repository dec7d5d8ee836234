#include "onnx_proto/newer_fields.h"

#include <google/protobuf/descriptor.pb.h>

#include "descriptors.h"

namespace gradcast::detail::proto {
namespace {

void define_newer_field(google::protobuf::DescriptorProto& owner, const NewerField& field) {
  using Definition = google::protobuf::FieldDescriptorProto;
  for (const Definition& known : owner.field()) {
    if (known.number() == field.number) return;
  }
  Definition& added = *owner.add_field();
  added.set_name(field.name);
  added.set_number(field.number);
  added.set_label(field.element != nullptr ? Definition::LABEL_REPEATED : Definition::LABEL_OPTIONAL);
  added.set_type(field.element != nullptr ? Definition::TYPE_MESSAGE : Definition::TYPE_STRING);
  if (field.element != nullptr) added.set_type_name(field.element);
}

}  // namespace

std::vector<std::string> newer_list(const Message& owner, const NewerField& field) {
  const google::protobuf::Reflection& reflection = *owner.GetReflection();
  std::vector<std::string> elements;
  if (const auto* known = owner.GetDescriptor()->FindFieldByNumber(field.number)) {
    if (!known->is_repeated()) return {reflection.GetString(owner, known)};
    elements.resize(reflection.FieldSize(owner, known));
    for (int i = 0; i < std::ssize(elements); ++i)
      elements[i] = reflection.GetRepeatedMessage(owner, known, i).SerializeAsString();
  }
  const google::protobuf::UnknownFieldSet& unknown = reflection.GetUnknownFields(owner);
  for (int i = 0; i < unknown.field_count(); ++i) {
    const google::protobuf::UnknownField& found = unknown.field(i);
    if (found.number() == field.number && found.type() == found.TYPE_LENGTH_DELIMITED)
      elements.emplace_back(found.length_delimited());
  }
  return elements;
}

const google::protobuf::DescriptorPool& with_newer_fields() {
  static const auto pool = [] {
    google::protobuf::FileDescriptorProto file;
    ModelProto::descriptor()->file()->CopyTo(&file);
    for (google::protobuf::DescriptorProto& owner : *file.mutable_message_type()) {
      for (const NewerField& field :
           {node_overload, function_overload, function_defaults, value_metadata, node_metadata, graph_metadata}) {
        if (owner.name() == field.owner) define_newer_field(owner, field);
      }
    }
    auto built = std::make_unique<google::protobuf::DescriptorPool>();
    if (built->BuildFile(file) == nullptr) fail("protobuf refuses ONNX's definitions with the newer fields");
    return built;
  }();
  return *pool;
}

}  // namespace gradcast::detail::proto
