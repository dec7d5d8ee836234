#include "matrix.cuh"

#include "blas.h"
#include "box.cuh"

namespace gradcast::detail::gpu {
namespace {

/// Evenly spaced matrices in the form that cuBLAS reads: the elements of each row, or of each column, are adjacent.
struct Matrices {
  __device__ int64_t offset(int64_t item, int64_t row, int64_t column) const {
    return item * step + (by_columns ? column * leading + row : row * leading + column);
  }

  void* data;
  bool by_columns;
  int leading;   ///< From one row, or column, to the next. Never less than its length.
  int64_t step;  ///< From one matrix to the next.
};

struct ProductSizes {
  int batch, rows, columns, depth;
};

/// `view` as `batch` matrices, if it can be that without a copy.
std::optional<Matrices> matrices_in_place(const View& view, int64_t batch) {
  const int64_t rows = view.sizes[view.rank() - 2], columns = view.sizes.back();
  const std::optional<Sizes> strides = reshaped_strides(view, {batch, rows, columns});
  if (!strides || (*strides)[0] < 0) return std::nullopt;
  for (const bool by_columns : {false, true}) {
    const int64_t lines = by_columns ? columns : rows, length = by_columns ? rows : columns;
    const int64_t leading = lines == 1 ? length : (*strides)[by_columns ? 2 : 1];
    if ((length == 1 || (*strides)[by_columns ? 1 : 2] == 1) && leading >= length && leading <= INT32_MAX)
      return Matrices{view.data, by_columns, static_cast<int>(leading), (*strides)[0]};
  }
  return std::nullopt;
}

/// `factor`, broadcast over the `batch` matrices of `c`.
Matrices factor_matrices(const View& factor, const View& c, int64_t batch) {
  Sizes sizes = c.sizes;
  const int last = c.rank() - 1;
  sizes[last - 1] = factor.sizes[factor.rank() - 2];
  sizes[last] = factor.sizes.back();
  const View all{factor.data, factor.dtype, sizes, broadcast_strides(factor, sizes)};
  if (const std::optional<Matrices> found = matrices_in_place(all, batch)) return *found;
  // One matrix for the whole batch is copied once, and a transposed one stays so, which keeps the copy coalesced.
  const int64_t area = sizes[last - 1] * sizes[last];
  const bool shared = factor.count() == area, by_columns = all.strides[last - 1] == 1;
  const View& source = shared ? factor : all;
  const int innermost = source.rank() - (by_columns ? 2 : 1);
  const void* data = arrange(source, dense_strides(source.sizes, order_with_last(source.rank(), innermost)));
  return {const_cast<void*>(data), by_columns, static_cast<int>(source.sizes[innermost]), shared ? 0 : area};
}

// cuBLAS sees each row-major matrix as its transpose, so it is asked for c^T = b^T a^T.
template <class T, class Single, class Batched>
void multiply_by_blas(const ProductSizes& n, const Matrices& a, const Matrices& b, const Matrices& c, bool accumulate,
                      Single single, Batched batched) {
  const T alpha = 1, beta = accumulate ? 1 : 0;
  const cublasOperation_t a_op = a.by_columns ? CUBLAS_OP_T : CUBLAS_OP_N;
  const cublasOperation_t b_op = b.by_columns ? CUBLAS_OP_T : CUBLAS_OP_N;
  const T *left = static_cast<const T*>(a.data), *right = static_cast<const T*>(b.data);
  T* result = static_cast<T*>(c.data);
  check(n.batch == 1 ? single(blas(), b_op, a_op, n.columns, n.rows, n.depth, &alpha, right, b.leading, left, a.leading,
                              &beta, result, c.leading)
                     : batched(blas(), b_op, a_op, n.columns, n.rows, n.depth, &alpha, right, b.leading, b.step, left,
                               a.leading, a.step, &beta, result, c.leading, c.step, n.batch),
        "multiply matrices");
}

// Unsigned, so that overflow wraps as on the CPU.
void multiply_integers(const ProductSizes& n, const Matrices& a, const Matrices& b, const Matrices& c,
                       bool accumulate) {
  const Box<3> box({n.batch, n.rows, n.columns});
  for_each_index(box.count(), [=] __device__(int64_t position) {
    const auto [item, row, column] = box(position);
    uint64_t* result = static_cast<uint64_t*>(c.data) + c.offset(item, row, column);
    uint64_t sum = accumulate ? *result : 0;
    for (int k = 0; k < n.depth; ++k) {
      sum += static_cast<const uint64_t*>(a.data)[a.offset(item, row, k)] *
             static_cast<const uint64_t*>(b.data)[b.offset(item, k, column)];
    }
    *result = sum;
  });
}

void matmul_kernel(const KernelCall& call) {
  if (call.in[1].rank() == 2) return multiply_rows(call.in[0], call.in[1], call.out[0]);
  multiply(call.in[0], call.in[1], call.out[0]);
}

void linear_kernel(const KernelCall& call) {
  const bool has_bias = call.in.size() > 2;
  if (has_bias) fill_rows(call.out[0], call.in[2]);
  multiply_rows(call.in[0], transposed(call.in[1]), call.out[0], has_bias);
}

}  // namespace

void multiply(const View& a, const View& b, const View& c, bool accumulate) {
  if (c.count() == 0) return;
  if (a.sizes.back() == 0) return accumulate ? void() : zero(c);
  const int64_t rows = c.sizes[c.rank() - 2], columns = c.sizes.back(), batch = c.count() / (rows * columns);
  const ProductSizes n{as_int(batch), as_int(rows), as_int(columns), as_int(a.sizes.back())};
  const Matrices left = factor_matrices(a, c, batch), right = factor_matrices(b, c, batch);
  const std::optional<Matrices> result = matrices_in_place(c, batch);
  if (!result || result->by_columns) fail("cuda: cannot write a product at the strides ", c.strides);
  if (c.dtype == int64) return multiply_integers(n, left, right, *result, accumulate);
  if (c.dtype == float64)
    return multiply_by_blas<double>(n, left, right, *result, accumulate, cublasDgemm, cublasDgemmStridedBatched);
  multiply_by_blas<float>(n, left, right, *result, accumulate, cublasSgemm, cublasSgemmStridedBatched);
}

void multiply_rows(const View& x, const View& b, const View& y, bool accumulate) {
  const int64_t columns = y.sizes.back(), rows = y.count() / columns, depth = x.sizes.back();
  View left{x.data, x.dtype, {rows, depth}, {depth, 1}};
  if (const std::optional<Sizes> strides = reshaped_strides(x, left.sizes)) {
    left.strides = *strides;
  } else {
    left.data = const_cast<void*>(arrange(x, row_major_strides(x.sizes)));
  }
  multiply(left, b, {y.data, y.dtype, {rows, columns}, {columns, 1}}, accumulate);
}

void fill_rows(const View& y, const View& bias) {
  const Sizes sizes{y.count() / bias.sizes[0], bias.sizes[0]};
  copy({y.data, y.dtype, sizes, {sizes[1], 1}}, {bias.data, bias.dtype, sizes, {0, bias.strides[0]}});
}

Kernel find_kernel(MatrixOp op, DType dtype) {
  if (dtype != float32 && dtype != float64 && dtype != int64) return {};
  switch (op) {
    case MatrixOp::MatMul: return {matmul_kernel};
    case MatrixOp::Linear: return {linear_kernel};
  }
  unknown_op();
}

// These run as their decomposition, a product with the Fourier basis.
Kernel find_kernel(SpectralOp, DType) { return {}; }

}  // namespace gradcast::detail::gpu
