#pragma once

#include "generated_classes.h"

namespace gradcast::detail::proto {

using namespace wire;

template <class Number>
using Numbers = Repeated<Number>;

/// Nothing here logs.
struct LogSilencer {};

}  // namespace gradcast::detail::proto
