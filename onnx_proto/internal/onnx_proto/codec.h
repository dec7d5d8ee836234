#pragma once

#include "data/input_file.h"
#include "onnx_classes.h"

// ONNX's messages, with the accessors that protoc generates, and what else their two implementations provide. The build
// picks protobuf/ or small/; each has an onnx_classes.h and defines the functions here and in newer_fields.h.
namespace gradcast::detail::proto {

/// Reads the whole file, from its start. Returns false if it is damaged.
bool parse_file(InputFile& file, Message& message);

/// The tag and the length that come before a message or a string.
std::string field_start(uint32_t number, uint64_t length);

/// Protobuf's canonical JSON.
std::string model_to_json(const ModelProto& model);
/// The bytes of the same model, without the fields that are unknown. A failure says only what is wrong with the text.
std::string model_bytes_from_json(std::string_view text);

}  // namespace gradcast::detail::proto
