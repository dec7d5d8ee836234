#pragma once

#include "layout.h"

namespace gradcast::detail::csv {

/// The sorted labels in the target's column, or none if it holds numbers.
std::vector<std::string> find_classes(const Layout& layout, const Column& target);

/// For each row, the position of its label in `classes`.
Tensor read_labels(const Layout& layout, const Column& target, const std::vector<std::string>& classes);

}  // namespace gradcast::detail::csv
