#pragma once

#include <gradcast/train/history.h>

#include <set>

namespace gradcast::detail {

inline constexpr const char* validation_prefix = "val_";

/// The names that any epoch has.
inline std::set<std::string> figure_names(const History& history) {
  std::set<std::string> names;
  for (const Figures& figures : history) {
    for (const auto& [name, value] : figures) names.insert(name);
  }
  return names;
}

}  // namespace gradcast::detail
