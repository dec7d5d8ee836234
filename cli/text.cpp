#include "text.h"

#include <algorithm>
#include <cstdio>
#include <utility>

namespace gradcast::cli {
namespace {

struct Character {
  char32_t code;
  size_t bytes = 1;
  bool valid = true;
};

Character first_character(std::string_view raw) {
  const auto lead = static_cast<unsigned char>(raw[0]);
  if (lead < 0x80) return {lead};
  const Character broken{lead, 1, false};
  const size_t bytes = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || lead > 0xF4 || raw.size() < bytes) return broken;
  char32_t code = lead & (0x7F >> bytes);
  for (const char next : raw.substr(1, bytes - 1)) {
    if ((next & 0xC0) != 0x80) return broken;
    code = code << 6 | (next & 0x3F);
  }
  const bool is_overlong = code < (bytes == 4 ? 0x10000U : bytes == 3 ? 0x800U : 0x80U);
  return is_overlong || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000) ? broken : Character{code, bytes};
}

/// The last two ranges reverse the direction of the text around them.
bool is_control(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x202A && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

std::string escaped(std::string_view raw, bool for_json) {
  std::string result;
  while (!raw.empty()) {
    const Character next = first_character(raw);
    if (next.valid && !is_control(next.code)) {
      if (for_json && (next.code == '"' || next.code == '\\')) result += '\\';
      result += raw.substr(0, next.bytes);
    } else {
      const unsigned code = for_json && !next.valid ? 0xFFFD : next.code;
      char escape[12];
      std::snprintf(escape, sizeof escape, for_json || code > 0xFF ? "\\u%04x" : "\\x%02x", code);
      result += escape;
    }
    raw.remove_prefix(next.bytes);
  }
  return result;
}

}  // namespace

std::string joined(const std::vector<std::string>& items, std::string_view separator) {
  std::string result;
  std::string_view before;
  for (const std::string& item : items) result.append(std::exchange(before, separator)).append(item);
  return result;
}

std::string shortened(std::vector<std::string> items) {
  constexpr size_t most_shown = 20;
  if (items.size() > most_shown) {
    items.resize(most_shown);
    items.emplace_back("...");
  }
  return joined(items);
}

std::string printable(std::string_view raw) { return escaped(raw, false); }

std::string printable_lines(std::string_view raw) {
  std::string result;
  for (size_t end = 0; (end = raw.find("\n ")) != raw.npos; raw.remove_prefix(end + 1))
    result.append(printable(raw.substr(0, end))).append("\n");
  return result + printable(raw);
}

void print_line(std::string_view line) { std::puts(printable(line).c_str()); }

void print_table(const std::string& heading, const Table& rows) {
  if (rows.empty()) return;
  constexpr size_t widest_column = 60;
  std::vector<size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], std::min(printable(row[i]).size(), widest_column));
  }
  print_line(heading);
  for (const auto& row : rows) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      std::string cell = printable(row[i]);
      cell.resize(std::max(cell.size(), widths[i]), ' ');
      line.append("  ").append(cell);
    }
    print_line(line.erase(line.find_last_not_of(' ') + 1));
  }
}

std::string json_string(std::string_view raw) { return text('"', escaped(raw, true), '"'); }

std::string json_list(const std::vector<std::string>& items) { return text('[', joined(items), ']'); }

std::string json_object(const JsonMembers& members) {
  std::vector<std::string> pairs;
  for (const auto& [key, value] : members) pairs.push_back(text(json_string(key), ": ", value));
  return text('{', joined(pairs), '}');
}

}  // namespace gradcast::cli
