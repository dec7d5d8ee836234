#pragma once

#include <google/protobuf/descriptor.pb.h>

// JSON needs descriptors, which the generated classes lack. These belong to this copy of the library alone.
namespace gradcast::detail::proto {

/// What the classes were generated from.
google::protobuf::FileDescriptorProto onnx_definitions();

/// The same with the newer fields, since JSON's parser drops a field that it does not know.
const google::protobuf::DescriptorPool& with_newer_fields();

}  // namespace gradcast::detail::proto
