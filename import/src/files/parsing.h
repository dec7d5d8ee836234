#pragma once

#include "data/input_file.h"
#include "gradcast_onnx.pb.h"

// A file's bytes as protobuf's messages.
namespace gradcast::detail::importing {

namespace proto = gradcast_onnx;

enum class Encoding { Protobuf, Json, Either };

proto::ModelProto parse_model(InputFile& file, Encoding encoding);
void parse_message(InputFile& file, google::protobuf::Message& message);

}  // namespace gradcast::detail::importing
