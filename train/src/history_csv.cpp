#include <cmath>

#include "data/atomic_file.h"
#include "figure_names.h"
#include "kernels/message.h"
#include "kernels/ranks.h"

namespace gradcast {

using namespace detail;

namespace {

std::string csv_field(const std::string& text) {
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  std::string field = "\"";
  for (const char c : text) field.append(c == '"' ? 2 : 1, c);
  return field + '"';
}

}  // namespace

void save_history_csv(const History& history, const std::filesystem::path& path) {
  const std::set<std::string> names = figure_names(history);
  std::string text = "epoch";
  for (const std::string& name : names) text += ',' + csv_field(name);
  for (size_t epoch = 0; epoch < history.size(); ++epoch) {
    text += message('\n', epoch + 1);
    for (const std::string& name : names) {
      text += ',';
      const auto found = history[epoch].find(name);
      // The sign of a NaN differs between processors.
      if (found != history[epoch].end()) text += std::isnan(found->second) ? "nan" : number_text(found->second);
    }
  }
  on_first_rank("save_history_csv", [&] { write_file(path, text + '\n'); });
}

}  // namespace gradcast
