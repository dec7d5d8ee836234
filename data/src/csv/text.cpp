#include "text.h"

#include <algorithm>
#include <bit>

namespace gradcast::detail::csv {
namespace {

constexpr uint64_t most_bytes = uint64_t{1} << 31;
constexpr char32_t invalid = 0xFFFFFFFF;

/// Each of these removes the first character from `bytes`.
using TakeCharacter = char32_t (*)(std::string_view& bytes);

uint8_t take_byte(std::string_view& bytes) {
  const uint8_t byte = bytes.front();
  bytes.remove_prefix(1);
  return byte;
}

bool is_surrogate(char32_t code) { return code >= 0xD800 && code < 0xE000; }

char32_t take_utf8(std::string_view& bytes) {
  const uint8_t first = take_byte(bytes);
  const int length = std::countl_one(first);
  if (length == 0) return first;
  if (length == 1 || length > 4) return invalid;
  char32_t code = first & 0x7F >> length;
  for (int i = 1; i < length; ++i) {
    if (bytes.empty() || (bytes.front() & 0xC0) != 0x80) return invalid;
    code = code << 6 | (take_byte(bytes) & 0x3F);
  }
  const char32_t least = length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000;
  return code < least || code > 0x10FFFF || is_surrogate(code) ? invalid : code;
}

template <std::endian Order>
char32_t take_utf16(std::string_view& bytes) {
  const auto take_unit = [&]() -> char32_t {
    if (bytes.size() < 2) return invalid;
    const char32_t first = take_byte(bytes), second = take_byte(bytes);
    return Order == std::endian::big ? first << 8 | second : second << 8 | first;
  };
  const char32_t high = take_unit();
  if (!is_surrogate(high)) return high;
  const char32_t low = take_unit();
  return high < 0xDC00 && low >= 0xDC00 && low < 0xE000 ? 0x10000 + ((high & 0x3FF) << 10 | (low & 0x3FF)) : invalid;
}

char32_t take_windows_1252(std::string_view& bytes) {
  constexpr std::u32string_view from_0x80 = U"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ";
  static_assert(from_0x80.size() == 32);
  const uint8_t byte = take_byte(bytes);
  return byte >= 0x80 && byte < 0xA0 ? from_0x80[byte - 0x80] : byte;
}

/// Also removes the byte-order mark. UTF-16 without one shows in the zero half of its first character.
TakeCharacter encoding_of(std::string_view& bytes, bool windows_1252) {
  const auto take_mark = [&](std::string_view mark) {
    const bool found = bytes.starts_with(mark);
    if (found) bytes.remove_prefix(mark.size());
    return found;
  };
  if (take_mark("\xEF\xBB\xBF")) return take_utf8;
  if (take_mark("\xFE\xFF") || (bytes.size() > 1 && bytes[0] == '\0')) return take_utf16<std::endian::big>;
  if (take_mark("\xFF\xFE") || (bytes.size() > 1 && bytes[1] == '\0')) return take_utf16<std::endian::little>;
  return windows_1252 ? take_windows_1252 : take_utf8;
}

void append_utf8(std::string& text, char32_t code) {
  const int following = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>(following == 0 ? code : 0xFF80 >> following | code >> 6 * following);
  for (int i = following - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> 6 * i & 0x3F));
}

/// The Latin-1 letter that macOS may store as `letter` followed by `accent`, or 0.
char32_t composed(char letter, char32_t accent) {
  struct Accent {
    char32_t code;
    std::string_view plain;
    std::u32string_view accented;
  };
  static constexpr Accent accents[] = {{0x300, "AEIOUaeiou", U"ÀÈÌÒÙàèìòù"},
                                       {0x301, "AEIOUYaeiouy", U"ÁÉÍÓÚÝáéíóúý"},
                                       {0x302, "AEIOUaeiou", U"ÂÊÎÔÛâêîôû"},
                                       {0x303, "ANOano", U"ÃÑÕãñõ"},
                                       {0x308, "AEIOUaeiouy", U"ÄËÏÖÜäëïöüÿ"},
                                       {0x30A, "Aa", U"Åå"},
                                       {0x327, "Cc", U"Çç"}};
  for (const auto& [code, plain, accented] : accents) {
    if (code == accent && plain.find(letter) != std::string_view::npos) return accented[plain.find(letter)];
  }
  return 0;
}

}  // namespace

std::string read_text(InputFile& file, bool windows_1252) {
  const std::string start = file.peek(4);
  if (start == "PK\x03\x04" || start == "\xD0\xCF\x11\xE0")
    file.reject("found a spreadsheet or a zip archive, expected text; save it as CSV");
  if (start.starts_with("\x1F\x8B")) file.reject("found a gzip file, expected text; unpack it first");
  if (file.remaining() > most_bytes) file.reject("found ", file.remaining(), " bytes, expected at most ", most_bytes);
  const std::string bytes = file.take(file.remaining(), "text");
  std::string_view rest = bytes;
  const TakeCharacter take = encoding_of(rest, windows_1252);
  std::string text;
  text.reserve(bytes.size());
  const auto line = [&] { return std::count(text.begin(), text.end(), '\n') + 1; };
  for (char32_t previous = 0, code = 0; !rest.empty(); previous = code) {
    code = take(rest);
    if (code == 0) file.reject("line ", line(), ": found a zero character, expected text");
    if (code == invalid && take == take_utf8)
      file.reject("line ", line(), ": the text is not UTF-8; save it as that, or set windows_1252 if it is that");
    if (code == invalid) file.reject("line ", line(), ": the UTF-16 text is damaged");
    if (code >= 0x300 && !text.empty() && composed(text.back(), code) != 0) {
      code = composed(text.back(), code);
      text.pop_back();
    }
    if (code != '\n' || previous != '\r') append_utf8(text, code == '\r' ? '\n' : code);
  }
  return text;
}

std::string_view trimmed(std::string_view text) {
  const auto is_visible = [](char c) { return c > ' ' && c < '\x7F'; };
  for (size_t before = 0; !text.empty() && text.size() != before;) {
    if (is_visible(text.front()) && is_visible(text.back())) break;
    before = text.size();
    for (const std::string_view space : {" ", "\t", "\n", "\u00A0", "\u200B", "\u202F", "\u3000", "\uFEFF"}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string folded(std::string_view text) {
  std::string result;
  for (text = trimmed(text); !text.empty();) {
    char32_t code = take_utf8(text);
    if (code == invalid) code = 0xFFFD;
    if (code >= 0xFF01 && code <= 0xFF5E) code -= 0xFF01 - '!';  // Full-width forms.
    if ((code >= 'A' && code <= 'Z') || (code >= U'À' && code <= U'Þ' && code != U'×')) code += 'a' - 'A';
    if (code == '\t' || code == '\n' || code == 0xA0) code = ' ';
    if (code != ' ' || !result.ends_with(' ')) append_utf8(result, code);
  }
  if (result.size() > 1 && result.back() == '.') result.pop_back();
  return result;
}

}  // namespace gradcast::detail::csv
