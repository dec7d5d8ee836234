#pragma once

#include <string_view>

// Spreadsheets compute a cell that begins like a formula, even in quotes. An apostrophe before it keeps it text.
namespace gradcast::detail::csv {

inline constexpr char formula_guard = '\'';

/// Whether `text` begins like a formula and is no number.
bool needs_formula_guard(std::string_view text);

/// The text as it was before it got its guard, if it has one.
std::string_view without_formula_guard(std::string_view text);

}  // namespace gradcast::detail::csv
