#pragma once

#include "bridge.h"

// `Js<T>` takes a T `from` JavaScript, gives one `to` it, and spells its TypeScript `type`. This file has plain values.
namespace gradcast::js {

/// Where a value was found, such as "conv2d: options.stride[1]". It is spelled out only for an error.
struct Place {
  const Place* parent;
  std::string_view name;
  size_t index = 0;  ///< In a list, where there is no name.

  [[noreturn]] void reject(const val& found, const std::string& expected) const;
  std::string text() const;
};

enum class Direction { In, Out };

template <class T>
struct Js;

template <class T>
val to_js(const T& value) {
  return Js<T>::to(value);
}

inline bool is_missing(const val& value) { return value.isUndefined() || value.isNull(); }

/// "weight_decay" as "weightDecay".
std::string camel_case(std::string_view name);
/// The names in a list such as "x, axis".
std::vector<std::string> camel_case_names(std::string_view list);

int64_t integer_from(const val& value, const Place& place);
size_t length_from(const val& list, const Place& place);
/// The pairs of key and value in a plain object.
val entries_from(const val& object, const Place& place);
size_t choice_from(const val& value, const Place& place, std::span<const char* const> choices);
std::string choice_type(std::span<const char* const> choices);

template <>
struct Js<void> {
  static std::string type(Direction /*direction*/) { return "void"; }
};

template <>
struct Js<val> {
  static val from(const val& value, const Place& /*place*/) { return value; }
  static val to(const val& value) { return value; }
  static std::string type(Direction /*direction*/) { return "unknown"; }
};

template <>
struct Js<bool> {
  static bool from(const val& value, const Place& place);
  static val to(bool value) { return val(value); }
  static std::string type(Direction /*direction*/) { return "boolean"; }
};

template <>
struct Js<double> {
  static double from(const val& value, const Place& place);
  static val to(double value) { return val(value); }
  static std::string type(Direction /*direction*/) { return "number"; }
};

template <std::integral T>
struct Js<T> {
  static T from(const val& value, const Place& place) {
    const int64_t integer = integer_from(value, place);
    if (!std::in_range<T>(integer)) place.reject(value, std::is_signed_v<T> ? "a smaller integer" : "0 or more");
    return static_cast<T>(integer);
  }
  static val to(T value) { return val(static_cast<double>(value)); }
  static std::string type(Direction /*direction*/) { return "number"; }
};

template <>
struct Js<std::string> {
  static std::string from(const val& value, const Place& place);
  static val to(const std::string& value) { return val(value); }
  static std::string type(Direction /*direction*/) { return "string"; }
};

struct Bytes {
  std::string bytes;
};

val copy_of_bytes(std::string_view bytes);

template <>
struct Js<Bytes> {
  static Bytes from(const val& value, const Place& place);
  static val to(const Bytes& value) { return copy_of_bytes(value.bytes); }
  static std::string type(Direction direction) {
    return direction == Direction::In ? "ArrayBuffer | ArrayBufferView" : "Uint8Array<ArrayBuffer>";
  }
};

/// The names of an enum's values, in their order.
template <class Enum>
inline constexpr std::nullptr_t choices{};

template <class Enum>
requires std::is_enum_v<Enum>
struct Js<Enum> {
  static Enum from(const val& value, const Place& place) {
    return static_cast<Enum>(choice_from(value, place, choices<Enum>));
  }
  static val to(Enum value) { return val(choices<Enum>[static_cast<size_t>(value)]); }
  static std::string type(Direction /*direction*/) {
    return std::same_as<Enum, DType> ? "DType" : choice_type(choices<Enum>);
  }
};

}  // namespace gradcast::js

#define GC_JS_CHOICES(Enum, ...)              \
  template <>                                 \
  inline constexpr std::array choices<Enum> { \
    __VA_ARGS__                               \
  }
