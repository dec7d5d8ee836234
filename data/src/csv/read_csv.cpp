#include <gradcast/data/csv.h>

#include <cmath>
#include <limits>

#include "autograd/value.h"
#include "kernels/dispatch.h"
#include "labels.h"
#include "numbers.h"
#include "text.h"

namespace gradcast::detail::csv {
namespace {

struct DecimalMark {
  char mark = '.';
  std::string origin{};  ///< Why it is this one, for messages.
};

/// The first number that can be read in only one way settles the mark for the whole file.
DecimalMark find_decimal_mark(const Layout& layout, const std::vector<Column>& columns) {
  std::optional<DecimalMark> settled;
  std::optional<std::pair<Row, Column>> open;
  layout.for_rows([&](const Row& row) {
    for (const Column& column : columns) {
      const std::string& cell = row.cells[column.index];
      if (cell.find_first_of(".,") == std::string::npos) continue;
      const bool point = parse_number(cell, '.').has_value(), comma = parse_number(cell, ',').has_value();
      if (point != comma) {
        settled = {point ? '.' : ',', message("as ", quoted_text(cell), " in line ", row.line, " has")};
        return false;
      }
      // Between commas, 1.234 is the standard form of CSV.
      const bool is_standard = layout.separator() == ',' && cell.find(',') == std::string::npos;
      if (point && !is_standard && !open) open = {row, column};
    }
    return true;
  });
  if (settled) return *settled;
  if (open) {
    layout.reject(open->first, open->second, ", whose mark may set off decimals or thousands, and no other number ",
                  "tells which; set decimal to '.' or ','");
  }
  return {};
}

template <class T>
bool fits(double value) {
  if constexpr (!std::is_integral_v<T>) {
    return std::isfinite(static_cast<double>(static_cast<T>(value)));
  } else {
    // From 2^53 on, a double may not be the integer that was written.
    return value == std::floor(value) && std::abs(value) < 0x1p53 &&
           value >= static_cast<double>(std::numeric_limits<T>::min()) &&
           value <= static_cast<double>(std::numeric_limits<T>::max());
  }
}

/// Turns the cells of the inputs, or those of the target, into a tensor.
struct NumberReader {
  const Layout& layout;
  const DecimalMark& decimal;
  bool is_target = false;
  bool allow_missing = false;

  double number_in(const Row& row, const Column& column) const {
    const std::string& cell = row.cells[column.index];
    if (const std::optional<double> number = parse_number(cell, decimal.mark)) return *number;
    if (is_number(cell))
      layout.reject(row, column, ", expected the decimal mark '", decimal.mark, "', ", decimal.origin);
    if (is_target) layout.reject(row, column, ", expected a number; if the column holds labels, list them in classes");
    if (const std::string word = folded(cell); word == "true" || word == "false") return word == "true" ? 1 : 0;
    if (starts_like_number(cell))
      layout.reject(row, column, ", expected a number such as -12.5, with no unit, currency or brackets");
    if (!is_missing(cell))
      layout.reject(row, column, ", expected a number; a column of text must be the target or be listed in ignore");
    if (!allow_missing) layout.reject(row, column, ", expected a number; allow_missing reads it as NaN");
    return std::numeric_limits<double>::quiet_NaN();
  }

  template <class T>
  Tensor read_as(const std::vector<Column>& columns) const {
    Tensor table = uninitialized(dtype_of<T>(), {layout.row_count(), columns.size()});
    T* next = value_of(table).view.as<T>();
    layout.for_rows([&](const Row& row) {
      for (const Column& column : columns) {
        const double number = number_in(row, column);
        if (!fits<T>(number) && !(std::isnan(number) && !std::is_integral_v<T>))
          layout.reject(row, column, ", which ", dtype_of<T>(), " cannot hold");
        *next++ = static_cast<T>(number);
      }
      return true;
    });
    return table;
  }

  Tensor read(const std::vector<Column>& columns, DType dtype) const {
    return visit_dtype(dtype, [&]<class T>(Type<T>) { return read_as<T>(columns); });
  }
};

}  // namespace
}  // namespace gradcast::detail::csv

namespace gradcast::data {

using namespace detail::csv;

CsvTable read_csv(const std::filesystem::path& path, const CsvOptions& options) {
  detail::InputFile file("read_csv", path);
  if (options.decimal && options.decimal != '.' && options.decimal != ',')
    file.reject("found '", *options.decimal, "' for the option decimal, expected '.' or ','");
  if (!options.classes.empty() && options.target.empty()) file.reject("found classes, but no target that has them");
  const std::string text = read_text(file, options.windows_1252);
  const Layout layout(file, text, options);
  const std::optional<Column>& target = layout.target();

  CsvTable table;
  for (const Column& column : layout.inputs()) table.columns.push_back(column.name);
  if (target) table.classes = options.classes.empty() ? find_classes(layout, *target) : options.classes;
  std::vector<Column> numeric = layout.inputs();
  if (target && table.classes.empty()) numeric.push_back(*target);
  const DecimalMark decimal =
      options.decimal ? DecimalMark{*options.decimal, "as the options say"} : find_decimal_mark(layout, numeric);

  table.input = NumberReader{.layout = layout, .decimal = decimal, .allow_missing = options.allow_missing}.read(
      layout.inputs(), options.dtype);
  if (!target) return table;
  const NumberReader targets{.layout = layout, .decimal = decimal, .is_target = true};
  table.target = table.classes.empty() ? targets.read({*target}, options.target_dtype).flatten()
                                       : read_labels(layout, *target, table.classes);
  return table;
}

}  // namespace gradcast::data
