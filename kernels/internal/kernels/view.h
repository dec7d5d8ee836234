#pragma once

#include <gradcast/device.h>
#include <gradcast/dtype.h>
#include <gradcast/inline_vector.h>

#include <optional>

namespace gradcast::detail {

using Sizes = InlineVector<int64_t>;
using AxisOrder = InlineVector<int>;

/// Elements in memory that someone else owns. Strides count elements.
struct View {
  void* data = nullptr;
  DType dtype = float32;
  Sizes sizes{}, strides{};
  Device device{};
  /// Whether these elements on the CPU go to the device of any tensor that they meet, as constants do.
  bool follows = false;

  int rank() const { return sizes.size(); }
  int64_t count() const {
    int64_t product = 1;
    for (int64_t size : sizes) product *= size;
    return product;
  }
  template <class T>
  T* as() const {
    return static_cast<T*>(data);
  }
};

Sizes row_major_strides(const Sizes& sizes);

/// Strides without gaps that store the axes in `order`, outermost first.
Sizes dense_strides(const Sizes& sizes, const AxisOrder& order);

/// The axes in their usual order, but with `axis` innermost.
AxisOrder order_with_last(int rank, int axis);

/// The order in which `view` stores its axes, outermost first.
AxisOrder memory_order(const View& view);

/// Whether `view` has these strides on every axis where it matters.
bool has_strides(const View& view, const Sizes& strides);
bool is_row_major(const View& view);

/// The strides with which `view` broadcasts to `sizes`.
Sizes broadcast_strides(const View& view, const Sizes& sizes);

/// The strides with which the elements of `view` take the shape `sizes`, if they can without moving.
std::optional<Sizes> reshaped_strides(const View& view, const Sizes& sizes);

/// `count` entries along `axis`, `step` apart, from `start`.
View sliced(const View& view, int axis, int64_t start, int64_t count, int64_t step = 1);

}  // namespace gradcast::detail
