#pragma once

#include <google/protobuf/stubs/common.h>

#include "gradcast_onnx.pb.h"

namespace gradcast::detail::proto {

using namespace gradcast_onnx;
using google::protobuf::Message;

template <class MessageOrString>
using Repeated = google::protobuf::RepeatedPtrField<MessageOrString>;
template <class Number>
using Numbers = google::protobuf::RepeatedField<Number>;

/// While it lives, protobuf prints no line for each string that is not UTF-8. Versions on Abseil have no such switch.
#if GOOGLE_PROTOBUF_VERSION < 4022000
using google::protobuf::LogSilencer;
#else
struct LogSilencer {};
#endif

}  // namespace gradcast::detail::proto
