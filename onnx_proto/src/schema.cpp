#include "onnx_proto/schema.h"

namespace gradcast::detail::wire {
namespace types {

constexpr Type Int32{Kind::Int32}, Int64{Kind::Int64}, UInt64{Kind::UInt64}, Float{Kind::Float}, Double{Kind::Double},
    String{Kind::String}, Bytes{Kind::Bytes};

#define GC_VALUE(name, number) {#name, number},
#define GC_ENUM(Name)                                               \
  constexpr EnumValue Name##_values[] = {GC_ONNX_##Name(GC_VALUE)}; \
  constinit const Type Name{Kind::Enum, {}, Name##_values};
GC_ONNX_ENUMS(GC_ENUM)
#undef GC_ENUM
#undef GC_VALUE

#define GC_FIELD(form, type, name, number, json_name, constant) {number, Form::form, type, #name, json_name},
#define GC_MESSAGE(Name)                                                                          \
  constexpr FieldSchema Name##_fields[] = {GC_ONNX_##Name(GC_ONNX_SKIP, GC_ONNX_SKIP, GC_FIELD)}; \
  constinit const Type Name{Kind::Message, Name##_fields};
GC_ONNX_MESSAGES(GC_MESSAGE)
#undef GC_MESSAGE
#undef GC_FIELD

}  // namespace types

const FieldSchema* Type::field(uint32_t number) const {
  for (const FieldSchema& known : fields) {
    if (static_cast<uint32_t>(known.number) == number) return &known;
  }
  return nullptr;
}

const FieldSchema* Type::field(std::string_view either_name) const {
  for (const FieldSchema& known : fields) {
    if (known.json_name == either_name || known.name == either_name) return &known;
  }
  return nullptr;
}

const EnumValue* Type::value(int32_t number) const {
  for (const EnumValue& known : values) {
    if (known.number == number) return &known;
  }
  return nullptr;
}

const EnumValue* Type::value(std::string_view name) const {
  for (const EnumValue& known : values) {
    if (known.name == name) return &known;
  }
  return nullptr;
}

}  // namespace gradcast::detail::wire
