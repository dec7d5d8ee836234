#pragma once

#include "data/input_file.h"
#include "gradcast_onnx.pb.h"

// A file's bytes as protobuf's messages.
namespace gradcast::detail::importing {

namespace proto = gradcast_onnx;

enum class Encoding { Protobuf, Json, Either };

proto::ModelProto parse_model(InputFile& file, Encoding encoding);
void parse_message(InputFile& file, google::protobuf::Message& message);

/// Whether the text begins as a JSON object does.
bool starts_like_json(std::string_view text);
std::string json_to_protobuf(std::string_view text);

}  // namespace gradcast::detail::importing
