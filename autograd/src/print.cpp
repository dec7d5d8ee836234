#include <array>
#include <charconv>
#include <cmath>
#include <ostream>

#include "autograd/value.h"
#include "kernels/dispatch.h"

namespace gradcast {

using namespace detail;

namespace {

constexpr int64_t most_printed = 1000;
constexpr int64_t edge_items = 3;
constexpr std::string_view opening = "tensor(";

template <class T>
std::string element_text(T value) {
  if constexpr (std::is_same_v<T, Half>) {
    return element_text<float>(value);
  } else if constexpr (std::is_floating_point_v<T>) {
    const bool plain = value == 0 || (std::abs(value) >= 1e-3 && std::abs(value) < 1e8);
    std::array<char, 32> digits{};
    const auto format = plain ? std::chars_format::fixed : std::chars_format::scientific;
    return std::isnan(value)
               ? "nan"
               : std::string(digits.data(),
                             std::to_chars(digits.data(), digits.data() + digits.size(), value, format, 4).ptr);
  } else if constexpr (std::is_same_v<T, bool>) {
    return value ? "true" : "false";
  } else {
    return std::to_string(value);
  }
}

/// Lays the elements out in nested brackets. The first run finds the width that aligns them in the second.
class Printer {
 public:
  explicit Printer(const View& view) : view_(view) {}

  std::string text() {
    print(0, 0);
    text_.clear();
    print(0, 0);
    return text_;
  }

 private:
  void print(int axis, int64_t offset) {
    if (axis == view_.rank()) {
      const std::string element =
          visit_dtype(view_.dtype, [&]<class T>(Type<T>) { return element_text(view_.as<T>()[offset]); });
      width_ = std::max(width_, element.size());
      text_ += std::string(width_ - element.size(), ' ') + element;
      return;
    }
    const int inner_axes = view_.rank() - 1 - axis;
    const std::string separator =
        inner_axes == 0 ? ", " : "," + std::string(inner_axes, '\n') + std::string(opening.size() + axis + 1, ' ');
    const int64_t size = view_.sizes[axis];
    text_ += '[';
    for (int64_t i = 0; i < size; ++i) {
      if (i > 0) text_ += separator;
      if (i == edge_items && size > 2 * edge_items && view_.count() > most_printed) {
        text_ += "..." + separator;
        i = size - edge_items;
      }
      print(axis + 1, offset + i * view_.strides[axis]);
    }
    text_ += ']';
  }

  const View& view_;
  size_t width_ = 0;
  std::string text_;
};

}  // namespace

std::string to_string(const Tensor& tensor) {
  if (!tensor.defined()) return message(opening, "undefined)");
  const Value& value = value_of(tensor);
  const bool shown = value.storage != nullptr && value.view.count() > 0;
  std::string text = message(opening, shown           ? Printer(value_of(host_copy(tensor, tensor.dtype())).view).text()
                                      : value.storage ? "[]"
                                                      : "traced");
  if (!shown || value.view.count() > most_printed) text += message(", shape=", tensor.shape());
  if (!tensor.device().is_cpu()) text += message(", device=", tensor.device());
  if (tensor.dtype() != float32) text += message(", dtype=", tensor.dtype());
  return text + (tensor.requires_grad() ? ", requires_grad=true)" : ")");
}

std::ostream& operator<<(std::ostream& out, const Tensor& tensor) { return out << to_string(tensor); }

}  // namespace gradcast
