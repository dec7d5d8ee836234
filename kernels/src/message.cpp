#include "kernels/message.h"

#include <array>
#include <charconv>

namespace gradcast::detail {

std::string number_text(double value) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

void fail_too_many_axes(int capacity) { fail("found more than ", capacity, " axes, which is the limit here"); }

}  // namespace gradcast::detail
