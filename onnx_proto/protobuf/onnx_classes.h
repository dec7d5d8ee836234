#pragma once

#include "gradcast_onnx.pb.h"

namespace gradcast::detail::proto {

using namespace gradcast_onnx;
using Message = google::protobuf::MessageLite;

/// Where a message keeps its newer fields.
using Fields = std::string;
const Fields& fields_of(const auto& message) { return message.unknown_fields(); }

template <class MessageOrString>
using Repeated = google::protobuf::RepeatedPtrField<MessageOrString>;
template <class Number>
using Numbers = google::protobuf::RepeatedField<Number>;

}  // namespace gradcast::detail::proto
