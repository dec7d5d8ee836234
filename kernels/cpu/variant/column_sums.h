#pragma once

#include <array>

#include "scratch.h"
#include "simd.h"
#include "thread_pool.h"

namespace gradcast::detail::cpu {

/// What long sums of `T` are kept in.
template <class T>
using Total = std::conditional_t<std::is_floating_point_v<T>, double, T>;

/// Sums `Count` quantities down the columns of a `rows` by `columns` matrix; quantity k of column c is at
/// `k * columns + c` of the result. `terms(offset, column, count)` gives a register of each. Short blocks are added in
/// `T` and the blocks in double, so the error does not grow with the row count.
template <class T, int Count, class Terms>
const Total<T>* column_sums(int64_t rows, int64_t columns, Scratch& scratch, const Terms& terms) {
  using Registers = std::array<Vec<T>, Count>;
  const int64_t block_rows = columns <= 64 ? 64 : 16;
  const int parts = parts_for(rows, columns * Count);
  const int64_t part_size = round_up(Count * columns, 16);
  auto* totals = scratch.take<Total<T>>(parts * part_size);
  run_parts(parts, rows, [&](int part, int64_t begin, int64_t end) {
    Total<T>* total = totals + part * part_size;
    std::fill_n(total, part_size, 0);
    Scratch local;
    T* block = local.take<T>(Count * columns);
    for (int64_t first = begin; first < end; first += block_rows) {
      const int64_t last = std::min(first + block_rows, end);
      for_each_vector<T>(columns, [&](int64_t column, auto count) {
        Registers sums;
        sums.fill(Vec<T>(0));
        for (int64_t row = first; row < last; ++row) {
          const Registers term = terms(row * columns + column, column, count);
          for (int k = 0; k < Count; ++k) sums[k] = sums[k] + term[k];
        }
        for (int k = 0; k < Count; ++k) store(block + k * columns + column, sums[k], count);
      });
      for (int64_t i = 0; i < Count * columns; ++i) total[i] += block[i];
    }
  });
  for (int part = 1; part < parts; ++part) {
    for (int64_t i = 0; i < Count * columns; ++i) totals[i] += totals[part * part_size + i];
  }
  return totals;
}

/// The plain sums of a matrix's columns.
template <class T>
const Total<T>* column_sums(const T* matrix, int64_t rows, int64_t columns, Scratch& scratch) {
  return column_sums<T, 1>(rows, columns, scratch, [=](int64_t at, int64_t, auto count) {
    return std::array<Vec<T>, 1>{load(matrix + at, count)};
  });
}

}  // namespace gradcast::detail::cpu
