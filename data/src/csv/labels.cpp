#include "labels.h"

#include <gradcast/ops/creation.h>

#include <algorithm>
#include <map>

#include "formulas.h"
#include "numbers.h"
#include "text.h"

namespace gradcast::detail::csv {
namespace {

bool is_control_code(unsigned char c) { return c < ' ' && c != '\t' && c != '\n'; }

/// One cell like a number makes the column numbers, so that a typo or a unit never turns a measurement into classes.
bool has_numbers(const Layout& layout, const Column& column) {
  bool found = false;
  layout.for_rows([&](const Row& row) {
    found = starts_like_number(row.cells[column.index]);
    return !found;
  });
  return found;
}

}  // namespace

std::vector<std::string> find_classes(const Layout& layout, const Column& target) {
  if (has_numbers(layout, target)) return {};
  struct FirstUse {
    std::string label;
    int64_t line;
  };
  std::map<std::string, FirstUse> by_folded_form;
  layout.for_rows([&](const Row& row) {
    const std::string& label = row.cells[target.index];
    if (is_missing(label)) layout.reject(row, target, ", expected a label; if it is one, list the labels in classes");
    if (std::any_of(label.begin(), label.end(), is_control_code))
      layout.reject(row, target, " with control codes in it, expected plain text");
    const FirstUse& first = by_folded_form.try_emplace(folded(label), FirstUse{label, row.line}).first->second;
    if (first.label != label) {
      layout.reject(row, target, ", but line ", first.line, " has ", quoted_text(first.label),
                    "; spell them alike, or list both in classes");
    }
    return true;
  });
  std::vector<std::string> classes;
  classes.reserve(by_folded_form.size());
  for (const auto& [form, first] : by_folded_form) classes.push_back(first.label);
  std::sort(classes.begin(), classes.end());
  return classes;
}

Tensor read_labels(const Layout& layout, const Column& target, const std::vector<std::string>& classes) {
  std::map<std::string_view, int64_t> positions;
  for (const std::string& label : classes) {
    if (!positions.emplace(label, positions.size()).second) fail("read_csv: classes lists '", label, "' twice");
  }
  // A label may also be listed as the file spells it.
  for (const std::string& label : classes) positions.emplace(without_formula_guard(label), positions.at(label));
  std::vector<int64_t> labels;
  layout.for_rows([&](const Row& row) {
    const auto found = positions.find(row.cells[target.index]);
    if (found == positions.end()) layout.reject(row, target, ", expected one of ", classes);
    labels.push_back(found->second);
    return true;
  });
  return tensor(labels);
}

}  // namespace gradcast::detail::csv
