#pragma once

#include <string>
#include <vector>

#include "codec.h"

// Fields that ONNX added after version 1.12, whose definitions protobuf may be given.
namespace gradcast::detail::proto {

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

std::vector<std::string> newer_values(const Fields& fields, const NewerField& field);

/// The bytes of each element.
std::vector<std::string> newer_list(const auto& owner, const NewerField& field) {
  return newer_values(fields_of(owner), field);
}

std::string newer_string(const auto& owner, const NewerField& field) {
  const std::vector<std::string> values = newer_list(owner, field);
  return values.empty() ? "" : values.back();
}

}  // namespace gradcast::detail::proto
