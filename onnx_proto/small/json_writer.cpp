#include <array>
#include <bit>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "base64.h"
#include "json.h"
#include "kernels/os.h"

namespace gradcast::detail::wire {
namespace {

/// With protobuf's digits, not the fewest, so that a reader that knows only doubles gets the same numbers from both.
std::string real_text(double value, bool is_float) {
  if (std::isnan(value)) return "\"NaN\"";
  if (std::isinf(value)) return value > 0 ? "\"Infinity\"" : "\"-Infinity\"";
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.*g", is_float ? 6 : 15, value);
  const bool reads_back =
      is_float ? std::strtof(text.data(), nullptr) == value : std::strtod(text.data(), nullptr) == value;
  if (!reads_back || (is_float && std::fpclassify(static_cast<float>(value)) == FP_SUBNORMAL))
    std::snprintf(text.data(), text.size(), "%.*g", is_float ? 9 : 17, value);
  return text.data();
}

std::string number_json(const Type& type, uint64_t bits) {
  switch (type.kind) {
    case Kind::Float: return real_text(std::bit_cast<float>(static_cast<uint32_t>(bits)), true);
    case Kind::Double: return real_text(std::bit_cast<double>(bits), false);
    case Kind::Int64: return '"' + std::to_string(static_cast<int64_t>(bits)) + '"';
    case Kind::UInt64: return '"' + std::to_string(bits) + '"';
    case Kind::Enum: return '"' + std::string(type.value(static_cast<int32_t>(bits))->name) + '"';
    default: return std::to_string(static_cast<int64_t>(bits));
  }
}

void append_escaped(std::string& json, std::string_view text) {
  for (const char letter : text) {
    if (const auto code = static_cast<uint8_t>(letter); code < ' ') {
      json += code < 16 ? "\\u000" : "\\u001";
      json += "0123456789abcdef"[code % 16];
    } else {
      if (letter == '"' || letter == '\\') json += '\\';
      json += letter;
    }
  }
}

/// Puts a comma before all but the first member or element.
std::string& separated(std::string& json) {
  if (json.back() != '{' && json.back() != '[' && json.back() != ':') json += ',';
  return json;
}

void append_object(std::string& json, const Message& message) {
  json += '{';
  for (const FieldSchema& known : message.schema().fields) {
    const Field& field = message.field(known.number);
    if (field.empty()) continue;
    separated(json).append("\"").append(known.json_name).append(known.is_repeated() ? "\":[" : "\":");
    for (const uint64_t bits : field.values().numbers) separated(json) += number_json(known.type, bits);
    for (const std::string& text : field.values().texts) {
      separated(json) += '"';
      known.type.kind == Kind::Bytes ? append_base64(json, text) : append_escaped(json, text);
      json += '"';
    }
    for (const auto& part : field.values().messages) append_object(separated(json), *part);
    if (known.is_repeated()) json += ']';
  }
  json += '}';
}

}  // namespace

std::string json_of(const Message& message) {
  const os::PlainNumbers plain_numbers;
  std::string json;
  append_object(json, message);
  return json;
}

}  // namespace gradcast::detail::wire
