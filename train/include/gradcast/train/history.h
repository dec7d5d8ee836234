#pragma once

#include <gradcast/api.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace gradcast {

/// Numbers by name, such as "loss" and "val_accuracy".
using Figures = std::map<std::string, double>;

/// The figures of each epoch.
using History = std::vector<Figures>;

/// A row per epoch, counted from 1, and a column per figure. The numbers read back exactly.
GC_API void save_history_csv(const History& history, const std::filesystem::path& path);

/// A chart per figure, which "val_NAME" shares with "NAME". Values that are not finite leave gaps.
GC_API void save_history_svg(const History& history, const std::filesystem::path& path);

}  // namespace gradcast
