#include "numbers.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstdlib>

#include "text.h"

namespace gradcast::detail::csv {
namespace {

constexpr std::string_view typographic_minus = "\u2212";

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool accept(std::string_view& text, std::string_view token) {
  const bool found = text.starts_with(token);
  if (found) text.remove_prefix(token.size());
  return found;
}

bool take_is_negative(std::string_view& text) {
  return !accept(text, "+") && (accept(text, "-") || accept(text, typographic_minus));
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, std::find_if_not(text.begin(), text.end(), is_digit) - text.begin());
  text.remove_prefix(digits.size());
  return digits;
}

/// Appends the digits before the decimal mark. False if they are in groups that are not thousands.
bool take_whole_part(std::string_view& text, char decimal, std::string& digits) {
  const std::string_view first = take_digits(text);
  digits += first;
  if (first.empty() || first.size() > 3 || first[0] == '0' || text.empty() || text[0] == decimal) return true;
  for (const std::string_view mark : {decimal == '.' ? "," : ".", " ", "'", "\u00A0", "\u2009", "\u2019", "\u202F"}) {
    if (!text.starts_with(mark)) continue;
    while (accept(text, mark)) {
      const std::string_view group = take_digits(text);
      if (group.size() != 3) return false;
      digits += group;
    }
    break;
  }
  return true;
}

}  // namespace

std::optional<double> parse_number(std::string_view text, char decimal) {
  const bool negative = take_is_negative(text);
  std::string digits;
  if (!take_whole_part(text, decimal, digits)) return {};
  int64_t exponent = 0;
  if (accept(text, {&decimal, 1})) {
    const std::string_view fraction = take_digits(text);
    digits += fraction;
    exponent = -static_cast<int64_t>(fraction.size());
  }
  if (accept(text, "e") || accept(text, "E")) {
    const int sign = take_is_negative(text) ? -1 : 1;
    const std::string_view power = take_digits(text);
    int32_t size = 0;
    if (std::from_chars(power.data(), power.data() + power.size(), size).ec != std::errc()) return {};
    exponent += sign * size;
  }
  if (digits.empty() || !text.empty()) return {};
  // Written without a decimal mark, a number means the same to strtod in every locale.
  digits += 'e';
  digits += std::to_string(exponent);
  const double magnitude = std::strtod(digits.c_str(), nullptr);
  return negative ? -magnitude : magnitude;
}

bool is_number(std::string_view text) { return parse_number(text, '.') || parse_number(text, ','); }

bool starts_like_number(std::string_view text) {
  const std::string plain = folded(text);
  text = plain;
  for (size_t before = 0; text.size() != before;) {
    before = text.size();
    for (const char* lead : {"+", "-", "\u2212", "(", ".", ",", "'", " ", "$", "€", "£", "¥", "₹"}) accept(text, lead);
  }
  return !text.empty() && is_digit(text[0]);
}

bool is_missing(std::string_view text) {
  constexpr std::string_view words[] = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "?"};
  return std::find(std::begin(words), std::end(words), folded(text)) != std::end(words);
}

}  // namespace gradcast::detail::csv
