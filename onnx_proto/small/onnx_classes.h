#pragma once

#include "generated_classes.h"

namespace gradcast::detail::proto {

using namespace wire;

template <class Number>
using Numbers = Repeated<Number>;

using Fields = Message;
inline const Fields& fields_of(const Message& message) { return message; }

}  // namespace gradcast::detail::proto
