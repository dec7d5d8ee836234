#include "base64.h"

#include <array>
#include <cstdint>

namespace gradcast::detail::wire {
namespace {

constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// -1 for what is no digit.
constexpr auto digit_values = [] {
  std::array<int8_t, 256> values{};
  values.fill(-1);
  for (int8_t i = 0; i < 64; ++i) values[alphabet[i]] = i;
  values['-'] = values['+'];
  values['_'] = values['/'];
  return values;
}();

}  // namespace

void append_base64(std::string& text, std::string_view bytes) {
  size_t next = text.size();
  text.append((bytes.size() + 2) / 3 * 4, '=');
  uint32_t bits = 0;
  int count = 0;
  for (const char byte : bytes) {
    bits = bits << 8 | static_cast<uint8_t>(byte);
    for (count += 8; count >= 6; count -= 6) text[next++] = alphabet[bits >> (count - 6) & 63];
  }
  if (count > 0) text[next] = alphabet[bits << (6 - count) & 63];
}

std::optional<std::string> from_base64(std::string_view text) {
  const bool may_be_padded = text.size() % 4 == 0;
  for (int i = 0; i < 2 && may_be_padded && text.ends_with('='); ++i) text.remove_suffix(1);
  if (text.size() % 4 == 1) return std::nullopt;
  std::string bytes;
  bytes.reserve(text.size() / 4 * 3 + 2);
  uint32_t bits = 0;
  int count = 0;
  for (const char digit : text) {
    const int8_t value = digit_values[static_cast<uint8_t>(digit)];
    if (value < 0) return std::nullopt;
    bits = bits << 6 | value;
    if ((count += 6) >= 8) bytes += static_cast<char>(bits >> (count -= 8));
  }
  return bytes;
}

}  // namespace gradcast::detail::wire
