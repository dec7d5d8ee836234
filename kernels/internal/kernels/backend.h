#pragma once

#include <span>

#include "kernels/attributes.h"
#include "kernels/op_kind.h"
#include "kernels/view.h"

namespace gradcast::detail {

/// What a kernel works on. Shapes and types have been checked. Inputs have any strides; outputs have the kernel's
/// `Layout`, and at least one of them has elements.
struct KernelCall {
  const Attributes& attributes;
  std::span<const View> in, out;
  Sizes sizes{};  ///< The op's size arguments.

  template <class Settings>
  const Settings& get() const {
    return std::get<Settings>(attributes);
  }
};

/// How a kernel wants its outputs stored.
enum class Layout : uint8_t {
  RowMajor,
  LikeInputs,    ///< In the order of an input that has the output's shape.
  ChannelsLast,  ///< Axis 1 innermost.
  AxisLast,      ///< The axis of `AlongAxis` innermost.
};

struct Kernel {
  void (*run)(const KernelCall&) = nullptr;
  Layout layout = Layout::RowMajor;
};

/// The strides that `layout` gives an output of these sizes.
Sizes output_strides(Layout layout, const Sizes& sizes, const Attributes& attributes, std::span<const View> inputs);

/// A device: its memory and its kernels.
class Backend {
 public:
  virtual ~Backend() = default;

  /// Memory aligned to 64 bytes.
  virtual void* allocate(size_t bytes) = 0;
  virtual void release(void* data, size_t bytes) noexcept = 0;

  /// `dtype` is the first input's, or the result's for ops that only make or choose values. An op without a kernel
  /// runs as its decomposition.
  virtual Kernel find_kernel(OpKind kind, DType dtype) const = 0;
};

Backend& cpu_backend();

}  // namespace gradcast::detail
