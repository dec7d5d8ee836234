#pragma once

#include <string>

#include "onnx_proto/schema.h"

// Fields as protobuf's bytes.
namespace gradcast::detail::wire {

/// The tag and the length that come before a message, a string or a packed list.
void append_start(std::string& bytes, uint32_t number, uint64_t length);
void append_field(std::string& bytes, const FieldSchema& field, std::string_view contents);
/// `bits` are as in Values::numbers.
void append_field(std::string& bytes, const FieldSchema& field, uint64_t bits);

}  // namespace gradcast::detail::wire
