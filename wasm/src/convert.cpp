#include "convert.h"

#include <cmath>

#include "collections.h"
#include "kernels/message.h"
#include "objects.h"

namespace gradcast::js {

using detail::message;

namespace {

bool is_safe_integer(double number) { return std::abs(number) <= 0x1p53 && number == std::trunc(number); }

}  // namespace

std::string Place::text() const {
  if (parent == nullptr) return std::string(name);
  if (name.empty()) return message(parent->text(), "[", index, "]");
  return message(parent->text(), parent->parent == nullptr ? ": " : ".", name);
}

void Place::reject(const val& found, const std::string& expected) const {
  throw TypeError(message(text(), " is ", bridge().call<std::string>("describe", found), ", expected ", expected));
}

std::string camel_case(std::string_view name) {
  std::string camel;
  for (size_t i = 0; i < name.size(); ++i) {
    if (name[i] != '_') camel += static_cast<char>(i > 0 && name[i - 1] == '_' ? name[i] - 'a' + 'A' : name[i]);
  }
  return camel;
}

std::vector<std::string> camel_case_names(std::string_view list) {
  std::vector<std::string> names;
  while (!list.empty()) names.push_back(camel_case(detail::take_member_name(list)));
  return names;
}

int64_t integer_from(const val& value, const Place& place) {
  if (!value.isNumber() || !is_safe_integer(value.as<double>())) place.reject(value, "an integer");
  return static_cast<int64_t>(value.as<double>());
}

size_t length_from(const val& list, const Place& place) {
  if (!list.isArray()) place.reject(list, "an array");
  return list["length"].as<size_t>();
}

val entries_from(const val& object, const Place& place) {
  val entries = bridge().call<val>("entriesOf", object);
  if (entries.isUndefined()) place.reject(object, "a plain object");
  return entries;
}

size_t choice_from(const val& value, const Place& place, std::span<const char* const> choices) {
  const auto found = std::find(choices.begin(), choices.end(), value.isString() ? value.as<std::string>() : "");
  if (found == choices.end()) place.reject(value, choice_type(choices));
  return found - choices.begin();
}

std::string choice_type(std::span<const char* const> choices) {
  std::string type;
  for (const char* choice : choices) type += message(type.empty() ? "" : " | ", '"', choice, '"');
  return type;
}

bool Js<bool>::from(const val& value, const Place& place) {
  if (!value.isTrue() && !value.isFalse()) place.reject(value, "true or false");
  return value.isTrue();
}

double Js<double>::from(const val& value, const Place& place) {
  if (!value.isNumber()) place.reject(value, "a number");
  return value.as<double>();
}

std::string Js<std::string>::from(const val& value, const Place& place) {
  if (!value.isString()) place.reject(value, "a string");
  return value.as<std::string>();
}

val copy_of_bytes(std::string_view bytes) {
  return val(emscripten::typed_memory_view(bytes.size(), reinterpret_cast<const uint8_t*>(bytes.data())))
      .call<val>("slice");
}

Bytes Js<Bytes>::from(const val& value, const Place& place) {
  const val source = bridge().call<val>("bytesOf", value);
  if (source.isUndefined()) place.reject(value, "bytes, such as a Uint8Array");
  std::string bytes(source["length"].as<size_t>(), 0);
  val(emscripten::typed_memory_view(bytes.size(), reinterpret_cast<uint8_t*>(bytes.data()))).call<void>("set", source);
  return {std::move(bytes)};
}

Dim Js<Dim>::from(const val& value, const Place& place) {
  if (const Dim* size = std::get_if<Dim>(object_of(value))) return *size;
  return integer_from(value, place);
}

Operand Js<Operand>::from(const val& value, const Place& place) {
  if (value.isNumber()) {
    const auto number = value.as<double>();
    const bool is_integer = is_safe_integer(number) && (number != 0 || !std::signbit(number));
    return is_integer ? Operand(static_cast<int64_t>(number)) : Operand(number);
  }
  const Object* object = object_of(value);
  if (const Tensor* tensor = std::get_if<Tensor>(object)) return *tensor;
  if (const Dim* size = std::get_if<Dim>(object)) return *size;
  if (!value.isTrue() && !value.isFalse()) place.reject(value, "a Tensor or a number");
  return value.isTrue();
}

void read_fields(const val& object, const Place& place, std::span<const Field> fields) {
  const val entries = entries_from(object, place);
  for (size_t i = 0, count = length_from(entries, place); i < count; ++i) {
    const auto key = entries[i][0].as<std::string>();
    const auto field =
        std::ranges::find_if(fields, [&](const Field& known) { return known.read && known.name == key; });
    if (field == fields.end()) {
      std::vector<std::string> known;
      for (const Field& other : fields) {
        if (other.read != nullptr) known.push_back(other.name);
      }
      throw TypeError(message(place.text(), " has the unknown key '", key, "', expected some of ", known));
    }
    if (const val value = entries[i][1]; !value.isUndefined()) field->read(field->address, value, {&place, key});
  }
}

std::string fields_type(std::span<const Field> fields, Direction direction) {
  std::string type = "{ ";
  for (const Field& field : fields) {
    if (field.read != nullptr)
      type += message(field.name, direction == Direction::In ? "?: " : ": ", field.type(direction), "; ");
  }
  return type + "}";
}

}  // namespace gradcast::js
