#pragma once

#include <optional>
#include <string>

namespace gradcast::detail::wire {

void append_base64(std::string& text, std::string_view bytes);
/// Takes the standard alphabet and the one for URLs, with or without padding.
std::optional<std::string> from_base64(std::string_view text);

}  // namespace gradcast::detail::wire
