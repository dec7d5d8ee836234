#include <gradcast/data/csv.h>

#include "formulas.h"

namespace gradcast::data {

std::string csv_field(std::string_view text) {
  std::string field(text);
  if (detail::csv::needs_formula_guard(text)) field.insert(field.begin(), detail::csv::formula_guard);
  // A reader may take any of these separators for the file's.
  if (field.find_first_of(",;|\t\"\r\n") == std::string::npos) return field;
  std::string quoted = "\"";
  for (const char letter : field) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace gradcast::data
