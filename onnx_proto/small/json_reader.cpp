#include <bit>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base64.h"
#include "data/input_file.h"
#include "encoding.h"
#include "json.h"
#include "kernels/os.h"

namespace gradcast::detail::wire {
namespace {

using nlohmann::json;

const char* expectation(Kind kind) {
  switch (kind) {
    case Kind::Int32: return "an integer of 32 bits";
    case Kind::Int64: return "an integer of 64 bits";
    case Kind::UInt64: return "an unsigned integer of 64 bits";
    case Kind::Float: return "a float";
    case Kind::Double: return "a double";
    case Kind::Enum: return "a name or an integer";
    case Kind::String: return "a string";
    case Kind::Bytes: return "base64";
    default: return "an object";
  }
}

/// Takes the parser's events, and writes each value as a field of the innermost object. It throws rather than stops.
class Transcoder {
 public:
  explicit Transcoder(const Type& type) : root_{0, Form::Single, type, "the file", "the file"} {
    open_.push_back({&type, &root_});
  }

  std::string run(std::string_view text) {
    if (text.find('\0') != text.npos) fail("found a zero byte, expected text");  // The parser would stop there.
    json::sax_parse(text, this);
    return std::move(open_[0].bytes);
  }

  bool start_object(size_t /*size*/) {
    if (enters_unknown()) return true;
    if (field().type.kind != Kind::Message) reject("an object");
    if (std::ssize(open_) > deepest_nesting) fail("found JSON nested more than ", deepest_nesting, " deep");
    open_.push_back({&field().type});
    return true;
  }

  bool end_object() {
    if (leaves_unknown()) return true;
    std::string bytes = std::move(open_.back().bytes);
    open_.pop_back();
    if (open_.size() > 1) return put(bytes);
    open_[0].bytes = std::move(bytes);
    return true;
  }

  bool start_array(size_t /*size*/) {
    if (enters_unknown()) return true;
    if (!field().is_repeated() || std::exchange(open_.back().in_list, true)) reject("a list");
    return true;
  }

  bool end_array() {
    if (!leaves_unknown()) open_.back().in_list = false;
    return true;
  }

  bool key(const std::string& name) {
    if (unknown_depth_ == 0) open_.back().field = open_.back().type->field(name);
    return true;
  }

  bool string(const std::string& text) {
    if (is_unknown()) return true;
    const Kind kind = field().type.kind;
    if (kind == Kind::String) return put(text);
    if (kind == Kind::Bytes) {
      if (const std::optional<std::string> bytes = from_base64(text)) return put(*bytes);
    } else if (!text.empty() && text.find_first_not_of("0123456789+-.eE") == text.npos) {
      return json::sax_parse(std::string_view(text), this);
    } else if (kind == Kind::Enum) {
      const EnumValue* value = field().type.value(text);
      return value == nullptr || put(value->number);  // A newer name is ignored, as a newer field is.
    } else if (is_real() && (text == "NaN" || text == "Infinity" || text == "-Infinity")) {
      return put_real(text == "NaN" ? NAN : text == "Infinity" ? INFINITY : -INFINITY);
    }
    reject(quoted_text(text));
  }

  bool number_unsigned(uint64_t number) {
    if (is_unknown()) return true;
    if (is_real()) return put_real(static_cast<double>(number));
    const Kind kind = field().type.kind;
    const bool fits = kind == Kind::UInt64 || (kind == Kind::Int64 && number <= INT64_MAX) ||
                      ((kind == Kind::Int32 || kind == Kind::Enum) && number <= INT32_MAX);
    if (!fits) reject(message(number));
    return put(number);
  }

  /// The parser calls this only after a minus sign.
  bool number_integer(int64_t number) {
    if (is_unknown()) return true;
    if (is_real()) return put_real(number == 0 ? -0.0 : static_cast<double>(number));
    if (number >= 0) return number_unsigned(number);
    const Kind kind = field().type.kind;
    const bool fits = kind == Kind::Int64 || ((kind == Kind::Int32 || kind == Kind::Enum) && number >= INT32_MIN);
    if (!fits) reject(message(number));
    return put(number);
  }

  bool number_float(double number, const std::string& text) {
    constexpr double first_inexact_integer = 0x1p53, first_infinite_float = 0x1.ffffffp127;
    if (is_unknown()) return true;
    if (field().type.kind == Kind::Float && std::abs(number) >= first_infinite_float) reject(quoted_text(text));
    if (is_real()) return put_real(number);
    if (number != std::trunc(number) || std::abs(number) >= first_inexact_integer) reject(quoted_text(text));
    return number_integer(static_cast<int64_t>(number));
  }

  bool null() {
    if (!is_unknown() && open_.back().in_list) reject("null");
    return true;
  }

  bool boolean(bool value) {
    if (!is_unknown()) reject(value ? "true" : "false");
    return true;
  }

  bool binary(const json::binary_t& /*bytes*/) { reject("binary data"); }

  bool parse_error(size_t /*position*/, const std::string& /*token*/, const json::exception& error) {
    const std::string_view text = error.what();
    fail(text.substr(text.find(' ') + 1));  // After the exception's name.
  }

 private:
  struct Object {
    const Type* type;
    const FieldSchema* field = nullptr;  ///< Of the latest key, unless that is unknown.
    const FieldSchema* alternative = nullptr;
    bool in_list = false;
    std::string bytes{};
  };

  const FieldSchema& field() const { return *open_.back().field; }
  bool is_real() const { return field().type.kind == Kind::Float || field().type.kind == Kind::Double; }
  bool is_unknown() const { return open_.back().field == nullptr; }
  bool enters_unknown() { return is_unknown() && ++unknown_depth_ > 0; }
  bool leaves_unknown() { return unknown_depth_ > 0 && unknown_depth_-- > 0; }

  [[noreturn]] void reject(const std::string& found) const {
    fail("found ", found, " for ", field().json_name, ", expected ", expectation(field().type.kind));
  }

  std::string& bytes_for_field() {
    Object& object = open_.back();
    if (field().form == Form::Alternative) {
      if (object.alternative != nullptr)
        fail("found both ", object.alternative->json_name, " and ", field().json_name, ", expected one of them");
      object.alternative = object.field;
    }
    return object.bytes;
  }

  bool put(std::string_view contents) {
    append_field(bytes_for_field(), field(), contents);
    return true;
  }

  bool put(uint64_t bits) {
    append_field(bytes_for_field(), field(), bits);
    return true;
  }

  bool put_real(double number) {
    if (field().type.kind == Kind::Double) return put(std::bit_cast<uint64_t>(number));
    return put(std::bit_cast<uint32_t>(static_cast<float>(number)));
  }

  const FieldSchema root_;
  std::vector<Object> open_;  ///< The first stands for what holds the outermost object.
  size_t unknown_depth_ = 0;  ///< Of objects and lists inside an unknown field.
};

}  // namespace

std::string bytes_of_json(const Type& type, std::string_view text) {
  const os::PlainNumbers plain_numbers;
  return Transcoder(type).run(text);
}

}  // namespace gradcast::detail::wire
