#pragma once

#include "layout.cuh"

namespace gradcast::detail::gpu {

/// The axis that indices point into.
struct IndexedAxis {
  IndexedAxis(OpKind op, const KernelCall& call)
      : op(op), axis(call.get<AlongAxis>().axis), size(call.in[0].sizes[axis]), faults(fault()) {}

  /// Reports an index that is out of range.
  __device__ bool accepts(int64_t index) const {
    if (index >= 0 && index < size) return true;
    report(faults, {Fault::IndexOutOfRange, op, axis, index, size});
    return false;
  }

  OpKind op;
  int axis;
  int64_t size;
  Fault* faults;
};

// In scatter.cu.
void scatter_elements(const KernelCall& call);
void scatter_add_elements(const KernelCall& call);
void add_slices(const KernelCall& call);

}  // namespace gradcast::detail::gpu
