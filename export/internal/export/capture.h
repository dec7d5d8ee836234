#pragma once

#include <gradcast/export.h>

#include "autograd/graph.h"

namespace gradcast::detail {

/// The graph of what `source` computes, with named inputs and settled sizes. It is an error if a file could not
/// compute the same.
Graph capture(const ExportSource& source, const ExportOptions& options);

/// `given`, or by default "stem" alone or "stem_0", "stem_1" and so on.
std::vector<std::string> names_or_default(const std::vector<std::string>& given, size_t count, const std::string& stem);

}  // namespace gradcast::detail
