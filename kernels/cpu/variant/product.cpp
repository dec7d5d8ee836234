#include "product.h"

#include "copy.h"

namespace gradcast::detail::cpu {
namespace {

// As many rows as leave registers for one row of b and a broadcast; beyond 8, the row pointers would spill.
constexpr int rows_for(int vectors) {
  if (vectors == 1) return 8;
  if (panel_vectors == 4) return vectors == 4 ? 6 : 8;
  return GC_IS_BASELINE ? 4 : 6;
}

/// Computes whole tiles of `Rows` rows from `row` on, and returns the first row that is left.
template <class T, int Rows, int Vectors>
[[gnu::noinline, gnu::flatten]] int64_t compute_tiles(const Product<T>& product, int64_t row, int64_t column,
                                                      int last_lanes) {
  using V = Vec<T>;
  const int64_t a_step = product.a_step, b_step = product.b.row_step, run = product.run;
  for (; row + Rows <= std::ssize(product.a_rows); row += Rows) {
    V sums[Rows][Vectors];
    const T* a[Rows];
#pragma GCC unroll 8
    for (int r = 0; r < Rows; ++r) {
      a[r] = product.a + product.a_rows[row + r];
#pragma GCC unroll 4
      for (int v = 0; v < Vectors; ++v) sums[r][v] = V(0);
    }

    const T* b = product.b.data + column / panel_width<T> * product.b.panel_step;
    for (int64_t at : product.segments) {
#pragma GCC unroll 2
      for (int64_t left = run; left > 0; --left, at += a_step, b += b_step) {
        V right[Vectors];
#pragma GCC unroll 4
        for (int v = 0; v < Vectors; ++v) right[v] = load(b + v * width<T>, Whole{});
#pragma GCC unroll 8
        for (int r = 0; r < Rows; ++r) {
          const V factor(a[r][at]);
#pragma GCC unroll 4
          for (int v = 0; v < Vectors; ++v) sums[r][v] = multiply_add(factor, right[v], sums[r][v]);
        }
      }
    }

    // Short products spend much of their time here, so each choice is made once for the whole tile.
    T* const c = product.c + column;
    const int64_t* const c_rows = product.c_rows + row;
    const auto finish = [&](auto last_count) {
      const auto for_each_sum = [&](const auto& use) {
#pragma GCC unroll 8
        for (int r = 0; r < Rows; ++r) {
          T* const target = c + c_rows[r];
#pragma GCC unroll 4
          for (int v = 0; v < Vectors - 1; ++v) use(sums[r][v], target, v * width<T>, Whole{});
          use(sums[r][Vectors - 1], target, (Vectors - 1) * width<T>, last_count);
        }
      };
      if (const T* bias = product.bias)
        for_each_sum([&](V& sum, T*, int j, auto count) { sum = sum + load(bias + column + j, count); });
      if (product.accumulate)
        for_each_sum([](V& sum, T* target, int j, auto count) { sum = sum + load(target + j, count); });
      for_each_sum([](V sum, T* target, int j, auto count) { store(target + j, sum, count); });
    };
    last_lanes == width<T> ? finish(Whole{}) : finish(last_lanes);
  }
  return row;
}

template <class T, int Vectors = panel_vectors>
void compute_panel(const Product<T>& product, int64_t column, int64_t columns) {
  const auto last_lanes = static_cast<int>(columns - (Vectors - 1) * width<T>);
  if constexpr (Vectors > 1) {
    if (last_lanes <= 0) return compute_panel<T, Vectors - 1>(product, column, columns);
  }
  const auto rows = static_cast<int64_t>(product.a_rows.size());
  int64_t row = compute_tiles<T, rows_for(Vectors), Vectors>(product, 0, column, last_lanes);
  if (row + 4 <= rows) row = compute_tiles<T, 4, Vectors>(product, row, column, last_lanes);
  if (row + 2 <= rows) row = compute_tiles<T, 2, Vectors>(product, row, column, last_lanes);
  if (row < rows) compute_tiles<T, 1, Vectors>(product, row, column, last_lanes);
}

}  // namespace

template <class T>
void Product<T>::compute() const {
  for (int64_t column = 0; column < b.columns; column += panel_width<T>) {
    compute_panel(*this, column, std::min(panel_width<T>, b.columns - column));
  }
}

template <class T>
void Product<T>::compute_by_column() const {
  constexpr int64_t together = 4;  // Independent sums hide the latency of the multiply-adds.
  const int64_t rows = std::ssize(a_rows);
  for (int64_t first = 0; first < rows; first += together) {
    for_each_vector<T>(b.columns, [&](int64_t j, auto count) {
      const T* right = b.data + j / panel_width<T> * b.panel_step + j % panel_width<T>;
      Vec<T> sums[together];
      const T* left[together];
#pragma GCC unroll 4
      for (int r = 0; r < together; ++r) {
        sums[r] = bias == nullptr ? Vec<T>(0) : load(bias + j, count);
        left[r] = a + a_rows[std::min(first + r, rows - 1)] + j;
      }
      for (const int64_t at : segments) {
        const Vec<T> factor = load(std::exchange(right, right + b.row_step), Whole{});
#pragma GCC unroll 4
        for (int r = 0; r < together; ++r) sums[r] = multiply_add(load(left[r] + at, count), factor, sums[r]);
      }
#pragma GCC unroll 4
      for (int r = 0; r < together; ++r) {
        T* target = c + c_rows[std::min(first + r, rows - 1)] + j;
        if (first + r < rows) store(target, accumulate ? sums[r] + load(target, count) : sums[r], count);
      }
    });
  }
}

template <class T>
void Panels<T>::pack(const T* from, int64_t rows, int64_t from_row_step, int64_t from_column_step) const {
  for (int64_t column = 0; column < columns; column += panel_width<T>) {
    const int64_t count = std::min(panel_width<T>, columns - column);
    T* panel = data + column / panel_width<T> * panel_step;
    const T* source = from + column * from_column_step;
    // Leftovers in the unused lanes could be denormals, which are slow.
    for (int64_t row = 0; count % width<T> != 0 && row < rows; ++row) {
      store(panel + row * row_step + count / width<T> * width<T>, Vec<T>(0), Whole{});
    }
    if constexpr (std::is_same_v<T, float>) {
      if (from_row_step == 1 && from_column_step != 1) {
        transpose(panel, row_step, source, from_column_step, count, rows);
        continue;
      }
    }
    for (int64_t row = 0; row < rows; ++row, panel += row_step, source += from_row_step) {
      if (from_column_step == 1) {
        copy_run(panel, source, count);
      } else {
        for (int64_t j = 0; j < count; ++j) panel[j] = source[j * from_column_step];
      }
    }
  }
}

template struct Panels<float>;
template struct Product<float>;
#if GC_IS_BASELINE
template struct Panels<double>;
template struct Product<double>;
template struct Panels<int64_t>;
template struct Product<int64_t>;
#endif

}  // namespace gradcast::detail::cpu
