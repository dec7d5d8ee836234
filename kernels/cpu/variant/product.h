#pragma once

#include <span>

#include "scratch.h"
#include "simd.h"

// The one micro-kernel family behind matrix products and all three convolutions.
namespace gradcast::detail::cpu {

#if defined(__AVX512F__) || defined(__aarch64__)
inline constexpr int panel_vectors = 4;
#else
inline constexpr int panel_vectors = 2;
#endif

/// The columns that the micro-kernel holds in registers at once.
template <class T>
constexpr int64_t panel_width = int64_t{panel_vectors} * width<T>;

/// How many multiply-adds cost as much as one unit of `parallel_for`.
inline constexpr int64_t products_per_cost = 8;

/// The right factor of a product. Column j of row k is at `j / panel_width * panel_step + k * row_step + j %
/// panel_width`, and each row can be read up to a whole register.
template <class T>
struct Panels {
  T* data;
  int64_t columns, row_step, panel_step;

  /// Room for a packed matrix.
  static Panels take(int64_t rows, int64_t columns, Scratch& scratch) {
    const int64_t row_step = std::min(round_up(columns, width<T>), panel_width<T>);
    return {scratch.take<T>(divide_up(columns, panel_width<T>) * rows * row_step), columns, row_step, rows * row_step};
  }

  /// Whether rows of adjacent elements can be read where they are.
  static bool can_borrow(int64_t columns) { return columns % width<T> == 0; }
  static Panels borrow(const T* data, int64_t columns, int64_t row_step) {
    return {const_cast<T*>(data), columns, row_step, panel_width<T>};
  }

  Panels from_row(int64_t row) const { return {data + row * row_step, columns, row_step, panel_step}; }

  /// Fills the first `rows` rows from a strided matrix.
  void pack(const T* from, int64_t rows, int64_t from_row_step, int64_t from_column_step) const;
};

/// `c[c_rows[i] + j] = bias[j] + sum over s, k of a[a_rows[i] + segments[s] + k * a_step] * b[s * run + k][j]`.
/// The left factor is read through offsets, which is how a convolution's patches are multiplied without being copied.
template <class T>
struct Product {
  const T* a;
  std::span<const int64_t> a_rows, segments;
  int64_t run, a_step;
  Panels<T> b;
  T* c;
  const int64_t* c_rows;
  const T* bias = nullptr;
  bool accumulate = false;  ///< Whether the result is added to `c`.

  void compute() const;

  /// For depthwise convolutions, where column j has a left factor of its own: `a[a_rows[i] + segments[s] + j]`.
  void compute_by_column() const;
};

/// 0, step, 2 * step and so on.
inline std::span<const int64_t> even_offsets(int64_t count, int64_t step, Scratch& scratch) {
  auto* offsets = scratch.take<int64_t>(count);
  for (int64_t i = 0; i < count; ++i) offsets[i] = i * step;
  return {offsets, static_cast<size_t>(count)};
}

inline constexpr int64_t single_segment[] = {0};

}  // namespace gradcast::detail::cpu
