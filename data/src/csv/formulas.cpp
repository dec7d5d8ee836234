#include "formulas.h"

#include <algorithm>

#include "numbers.h"

namespace gradcast::detail::csv {

// Apostrophes are passed over, so that text which looks guarded gets one more, and reads back as it was.
bool needs_formula_guard(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of("' \t\r\n"), text.size()));
  // The last four are the same signs at full width.
  constexpr std::string_view signs[] = {"=", "+", "-", "@", "\uFF1D", "\uFF0B", "\uFF0D", "\uFF20"};
  const auto begins_text = [&](std::string_view sign) { return text.starts_with(sign); };
  return std::any_of(std::begin(signs), std::end(signs), begins_text) && !is_number(text);
}

std::string_view without_formula_guard(std::string_view text) {
  return text.starts_with(formula_guard) && needs_formula_guard(text) ? text.substr(1) : text;
}

}  // namespace gradcast::detail::csv
