#pragma once

#include <google/protobuf/descriptor.h>

#include <random>
#include <string>

namespace testing {

const google::protobuf::Descriptor& model_descriptor();

/// A ModelProto's bytes, drawn from protobuf's own descriptors, as no writer would give them: fields come in any order,
/// any number of times, packed or not, with the wrong wire type or unknown. Strings are UTF-8, and no float is -0 or an
/// unusual NaN, since protobuf's JSON loses those.
std::string random_model(std::mt19937_64& random);

}  // namespace testing
