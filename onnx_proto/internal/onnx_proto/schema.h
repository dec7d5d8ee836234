#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "table.inc"

// What onnx.proto says about each message of a model, as data.
namespace gradcast::detail::wire {

/// As in protobuf, for messages and for JSON's objects and lists.
inline constexpr int deepest_nesting = 100;

enum class Kind : uint8_t { Int32, Int64, UInt64, Float, Double, Enum, String, Bytes, Message };
/// An alternative is a member of the message's `oneof`. A packed list is written as one field.
enum class Form : uint8_t { Single, Alternative, List, Packed };

struct Type;

struct FieldSchema {
  int number;
  Form form;
  const Type& type;
  const char* name;
  const char* json_name;

  bool is_repeated() const { return form == Form::List || form == Form::Packed; }
};

struct EnumValue {
  const char* name;
  int number;
};

struct Type {
  Kind kind;
  std::span<const FieldSchema> fields{};  ///< In the order of their numbers.
  std::span<const EnumValue> values{};

  // Each returns null if there is none.
  const FieldSchema* field(uint32_t number) const;
  const FieldSchema* field(std::string_view either_name) const;
  const EnumValue* value(int32_t number) const;
  const EnumValue* value(std::string_view name) const;
};

namespace types {
#define GC_DECLARE(Name) extern const Type Name;
GC_ONNX_MESSAGES(GC_DECLARE)
GC_ONNX_ENUMS(GC_DECLARE)
#undef GC_DECLARE
}  // namespace types

}  // namespace gradcast::detail::wire

/// For the rows of the table that an expansion has no use for.
#define GC_ONNX_SKIP(...)
