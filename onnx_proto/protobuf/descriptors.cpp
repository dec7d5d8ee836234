#include "descriptors.h"

#include "onnx_proto/newer_fields.h"

namespace gradcast::detail::proto {
namespace {

void define_newer_field(google::protobuf::DescriptorProto& owner, const NewerField& field) {
  using Definition = google::protobuf::FieldDescriptorProto;
  Definition& added = *owner.add_field();
  added.set_name(field.name);
  added.set_number(field.number);
  added.set_label(field.element != nullptr ? Definition::LABEL_REPEATED : Definition::LABEL_OPTIONAL);
  added.set_type(field.element != nullptr ? Definition::TYPE_MESSAGE : Definition::TYPE_STRING);
  if (field.element != nullptr) added.set_type_name(field.element);
}

}  // namespace

google::protobuf::FileDescriptorProto onnx_definitions() {
  static constexpr unsigned char bytes[] = {
#include "descriptors.inc"
  };
  google::protobuf::FileDescriptorSet files;
  if (!files.ParseFromArray(bytes, sizeof(bytes))) fail("protobuf cannot read ONNX's definitions");
  return files.file(0);
}

const google::protobuf::DescriptorPool& with_newer_fields() {
  static const auto pool = [] {
    google::protobuf::FileDescriptorProto file = onnx_definitions();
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
