#pragma once

#include "layout.cuh"

namespace gradcast::detail::gpu {

/// Sets `c` to `a b`, or adds that to it, over the leading axes, to which `a` and `b` broadcast. `c` has adjacent
/// columns and evenly spaced matrices. Factors that cuBLAS cannot read in place are copied first.
void multiply(const View& a, const View& b, const View& c, bool accumulate = false);

/// Like `multiply` for a matrix `b` and a row-major `y`, in one product whatever the rank of `x`.
void multiply_rows(const View& x, const View& b, const View& y, bool accumulate = false);

/// Sets each row of a gapless `y` that has the vector `bias` along its innermost axis.
void fill_rows(const View& y, const View& bias);

inline View transposed(View matrices) {
  const int last = matrices.rank() - 1;
  std::swap(matrices.sizes[last - 1], matrices.sizes[last]);
  std::swap(matrices.strides[last - 1], matrices.strides[last]);
  return matrices;
}

template <class T>
View view_of(const T* data, const Sizes& sizes, const Sizes& strides) {
  return {const_cast<T*>(data), dtype_of<T>(), sizes, strides};
}

template <class T>
View view_of(const T* data, const Sizes& sizes) {
  return view_of(data, sizes, row_major_strides(sizes));
}

}  // namespace gradcast::detail::gpu
