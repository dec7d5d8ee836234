#pragma once

#include <optional>
#include <string_view>

namespace gradcast::detail::csv {

/// The number that `text` is with this decimal mark. Thousands may be set off by the other mark, a space or an
/// apostrophe.
std::optional<double> parse_number(std::string_view text, char decimal);

/// With either decimal mark.
bool is_number(std::string_view text);

/// Whether `text` is a number but for a sign, a currency or brackets before it and anything after it.
bool starts_like_number(std::string_view text);

/// Empty, or one of the usual ways to write "no value".
bool is_missing(std::string_view text);

}  // namespace gradcast::detail::csv
