#pragma once

#include <gradcast/tensor.h>

// Indices are int64 or int32. One outside [0, size) is an error.
namespace gradcast {

/// For axis 1, `result[i][j][k] = x[i][index[i][j][k]][k]`.
Tensor gather(const Tensor& x, int axis, const Tensor& index);

/// `x` with, for axis 1, each `source[i][j][k]` added at `[i][index[i][j][k]][k]`.
Tensor scatter_add(const Tensor& x, int axis, const Tensor& index, const Tensor& source);

/// The slices of `x` along `axis` that `index` lists. The axes of `index` take that axis's place.
Tensor index_select(const Tensor& x, int axis, const Tensor& index);

/// `x` with each slice of `source` added to the slice that `index` names.
Tensor index_add(const Tensor& x, int axis, const Tensor& index, const Tensor& source);

}  // namespace gradcast
