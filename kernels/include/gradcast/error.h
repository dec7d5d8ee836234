#pragma once

#include <gradcast/api.h>

#include <stdexcept>

namespace gradcast {

/// What gradcast throws. The message names the op or file, what was found and what was expected.
class GC_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace gradcast
