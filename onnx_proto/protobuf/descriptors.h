#pragma once

#include <google/protobuf/descriptor.h>

namespace gradcast::detail::proto {

/// ONNX's definitions with the newer fields in them, since JSON's parser drops a field that it does not know.
const google::protobuf::DescriptorPool& with_newer_fields();

}  // namespace gradcast::detail::proto
