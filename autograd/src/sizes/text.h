#pragma once

#include "polynomial.h"

// Expressions as they stand in files and messages.
namespace gradcast::detail {

/// Such as "2*batch+1".
std::string text_of(const Polynomial& polynomial);
/// Such as "min(time,6)"; or a name such as "size_1x9k2c", if that would be long.
std::string text_of_compound(const Atom& atom);
/// The statement that `margin` is not negative, such as "time >= 3".
std::string text_of_condition(const Polynomial& margin);

}  // namespace gradcast::detail
