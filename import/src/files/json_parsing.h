#pragma once

#include <string>
#include <string_view>

namespace gradcast::detail::importing {

/// Whether the text begins as a JSON object does.
bool starts_like_json(std::string_view text);
/// The bytes of the same ModelProto.
std::string json_to_protobuf(std::string_view text);

}  // namespace gradcast::detail::importing
