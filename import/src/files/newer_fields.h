#pragma once

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

#include <string>
#include <vector>

// Fields that ONNX added after version 1.12, whose definitions the library may be built with.
namespace gradcast::detail::importing {

struct NewerField {
  const char* owner;
  const char* name;
  int number;
  const char* element = nullptr;  ///< The message that it is a list of. Without one, it is a string.
};

inline constexpr NewerField node_overload{"NodeProto", "overload", 8};
inline constexpr NewerField function_overload{"FunctionProto", "overload", 13};
inline constexpr NewerField function_defaults{"FunctionProto", "attribute_proto", 11, "AttributeProto"};
inline constexpr NewerField value_metadata{"ValueInfoProto", "metadata_props", 4, "StringStringEntryProto"};
inline constexpr NewerField node_metadata{"NodeProto", "metadata_props", 9, "StringStringEntryProto"};
inline constexpr NewerField graph_metadata{"GraphProto", "metadata_props", 16, "StringStringEntryProto"};

/// The bytes of each element.
std::vector<std::string> newer_list(const google::protobuf::Message& owner, const NewerField& field);
std::string newer_string(const google::protobuf::Message& owner, const NewerField& field);

/// ONNX's definitions with these fields in them, since JSON's parser drops a field that it does not know.
const google::protobuf::DescriptorPool& with_newer_fields();

}  // namespace gradcast::detail::importing
