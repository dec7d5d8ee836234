#include "encoding.h"

#include <protozero/buffer_string.hpp>
#include <protozero/pbf_reader.hpp>

#include <bit>
#include <cstring>
#include <utility>

#include "message.h"

namespace gradcast::detail::wire {
namespace {

using protozero::pbf_reader;
using WireType = protozero::pbf_wire_type;

static_assert(std::endian::native == std::endian::little, "protobuf's floats are little-endian");

WireType wire_type(Kind kind) {
  if (kind == Kind::String || kind == Kind::Bytes || kind == Kind::Message) return WireType::length_delimited;
  return kind == Kind::Float ? WireType::fixed32 : kind == Kind::Double ? WireType::fixed64 : WireType::varint;
}

size_t fixed_width(Kind kind) { return kind == Kind::Float ? sizeof(float) : sizeof(double); }

void append_tag(std::string& bytes, uint32_t number, WireType type) {
  protozero::add_varint_to_buffer(&bytes, number << 3 | static_cast<uint32_t>(type));
}

void append_number(std::string& bytes, Kind kind, uint64_t bits) {
  if (wire_type(kind) == WireType::varint) return protozero::add_varint_to_buffer(&bytes, bits);
  bytes.append(reinterpret_cast<const char*>(&bits), fixed_width(kind));
}

uint64_t take_number(Kind kind, const char*& next, const char* end) {
  if (wire_type(kind) == WireType::varint) {
    const uint64_t bits = protozero::decode_varint(&next, end);
    return kind == Kind::Int32 || kind == Kind::Enum ? static_cast<int32_t>(bits) : bits;
  }
  if (static_cast<size_t>(end - next) < fixed_width(kind)) throw protozero::end_of_buffer_exception();
  uint64_t bits = 0;
  std::memcpy(&bits, std::exchange(next, next + fixed_width(kind)), fixed_width(kind));
  return bits;
}

bool next_field(pbf_reader& reader) {
  constexpr size_t longest_tag = 5;  // Protozero would cut a longer one short.
  const size_t before = reader.length();
  const bool found = reader.next();
  if (before - reader.length() > longest_tag) throw protozero::invalid_tag_exception();
  return found;
}

/// The bytes of the current field's value, after its length if it has one.
std::string_view take_value(pbf_reader& reader) {
  const char* start = reader.data().data();
  if (reader.wire_type() == WireType::length_delimited) {
    // Where pointers have 32 bits, protozero lets a length of 2 GiB or more pass.
    const char* end = start + reader.length();
    const uint64_t length = protozero::decode_varint(&start, end);
    if (length > static_cast<uint64_t>(end - start)) throw protozero::end_of_buffer_exception();
  }
  reader.skip();
  return {start, reader.data().data()};
}

Values& values_to_set(Message& message, const FieldSchema& field) {
  if (field.form == Form::Alternative) message.choose(field.number);
  return message.field(field.number).mutable_values();
}

/// The element that a field's next occurrence goes to: a new one in a list, and otherwise always the same.
template <class Element>
Element& next_element(std::vector<Element>& elements, const FieldSchema& field) {
  return field.is_repeated() || elements.empty() ? elements.emplace_back() : elements.back();
}

void merge_numbers(Message& message, const FieldSchema& field, std::string_view bytes) {
  for (const char *next = bytes.data(), *end = next + bytes.size(); next != end;) {
    const uint64_t bits = take_number(field.type.kind, next, end);
    if (field.type.kind != Kind::Enum || field.type.value(static_cast<int32_t>(bits)) != nullptr)
      next_element(values_to_set(message, field).numbers, field) = bits;
  }
}

void merge(Message& message, std::string_view bytes, int depth) {
  if (depth > deepest_nesting) throw protozero::exception();
  for (pbf_reader reader(bytes.data(), bytes.size()); next_field(reader);) {
    const FieldSchema* field = message.schema().field(reader.tag());
    const WireType found = reader.wire_type();
    const std::string_view value = take_value(reader);
    if (field == nullptr) continue;
    // As in protobuf, a field of another wire type is unknown, but any list of numbers may be packed.
    const WireType expected = wire_type(field->type.kind);
    if (found != expected && !(found == WireType::length_delimited && field->is_repeated())) continue;
    if (expected != WireType::length_delimited) {
      merge_numbers(message, *field, value);
    } else if (field->type.kind != Kind::Message) {
      next_element(values_to_set(message, *field).texts, *field) = value;
    } else {
      std::unique_ptr<Message>& part = next_element(values_to_set(message, *field).messages, *field);
      if (!part) part = make_message(field->type);
      merge(*part, value, depth + 1);
    }
  }
}

}  // namespace

void append_start(std::string& bytes, uint32_t number, uint64_t length) {
  append_tag(bytes, number, WireType::length_delimited);
  protozero::add_varint_to_buffer(&bytes, length);
}

void append_field(std::string& bytes, const FieldSchema& field, std::string_view contents) {
  append_start(bytes, field.number, contents.size());
  bytes += contents;
}

void append_field(std::string& bytes, const FieldSchema& field, uint64_t bits) {
  append_tag(bytes, field.number, wire_type(field.type.kind));
  append_number(bytes, field.type.kind, bits);
}

bool Message::ParseFromString(std::string_view bytes) try {
  for (const FieldSchema& known : schema().fields) field(known.number).clear();
  merge(*this, bytes, 0);
  return true;
} catch (const protozero::exception&) {
  return false;
}

void Message::MergeFrom(const Message& other) { merge(*this, other.SerializeAsString(), 0); }

std::string Message::SerializeAsString() const {
  std::string bytes;
  for (const FieldSchema& known : schema().fields) {
    const Values& values = field(known.number).values();
    for (const std::string& text : values.texts) append_field(bytes, known, text);
    for (const auto& part : values.messages) append_field(bytes, known, part->SerializeAsString());
    if (known.form != Form::Packed) {
      for (const uint64_t bits : values.numbers) append_field(bytes, known, bits);
    } else if (!values.numbers.empty()) {
      std::string packed;
      for (const uint64_t bits : values.numbers) append_number(packed, known.type.kind, bits);
      append_field(bytes, known, packed);
    }
  }
  return bytes;
}

}  // namespace gradcast::detail::wire
