#include "matrix.h"

#include "copy.h"
#include "product.h"
#include "strided_walk.h"
#include "thread_pool.h"

namespace gradcast::detail::cpu {
namespace {

// Bounds a packed panel to a share of the second-level cache.
constexpr int64_t most_depth = 1024;
// With fewer rows than this, packing the right factor costs more than it saves.
constexpr int64_t least_rows_to_pack = 48;

template <class T>
struct Matrix {
  const T* data;
  int64_t row_step, column_step;

  Matrix from(int64_t row, int64_t column) const {
    return {data + row * row_step + column * column_step, row_step, column_step};
  }
};

/// One panel of columns of a product, for the rows that `a_rows` lists.
template <class T>
void multiply_panel(Product<T> product, Matrix<T> b, int64_t depth, int64_t columns) {
  Scratch scratch;
  const bool borrow = b.column_step == 1 && Panels<T>::can_borrow(columns) &&
                      (std::ssize(product.a_rows) < least_rows_to_pack || b.row_step == columns);
  const int64_t block = divide_up(depth, divide_up(depth, most_depth));
  if (!borrow) product.b = Panels<T>::take(block, columns, scratch);
  const T* a = product.a;
  for (int64_t first = 0; first < depth; first += block) {
    product.a = a + first * product.a_step;
    product.run = std::min(block, depth - first);
    if (borrow) {
      product.b = Panels<T>::borrow(b.data + first * b.row_step, columns, b.row_step);
    } else {
      product.b.pack(b.data + first * b.row_step, product.run, b.row_step, b.column_step);
    }
    product.compute();
    product.bias = nullptr;
    product.accumulate = true;
  }
}

// A left factor whose rows are adjacent and whose columns lie far apart, as in a weight's gradient, would take a cache
// line for each step of the micro-kernel. It is copied first, a block at a time, into slabs of a few rows.
template <class T>
void multiply_by_slabs(Matrix<T> a, Matrix<T> b, const View& c, int64_t depth) {
  constexpr int64_t slab = width<T> < 8 ? width<T> : width<T> * 3 / 4, most_rows = 192, most_block = 256;
  const int64_t rows = c.sizes[0], columns = c.sizes[1];
  const int64_t block = divide_up(depth, divide_up(depth, most_block));
  Scratch scratch;
  // Whole registers are copied, so each slab has room for an overhang.
  const int64_t slab_step = slab * block + width<T>;
  T* packed = scratch.take<T>(divide_up(std::min(rows, most_rows), slab) * slab_step);
  auto* a_rows = scratch.take<int64_t>(most_rows);
  for (int64_t row = 0; row < most_rows; ++row) a_rows[row] = row / slab * slab_step + row % slab;
  const int64_t* c_rows = even_offsets(most_rows, c.strides[0], scratch).data();
  for (int64_t first_row = 0; first_row < rows; first_row += most_rows) {
    const int64_t count = std::min(most_rows, rows - first_row);
    for (int64_t first = 0; first < depth; first += block) {
      const int64_t run = std::min(block, depth - first);
      for (int64_t k = 0; k < run; k += 8) {
        for (int64_t row = 0; row < count; row += slab) {
          const T* from = a.from(first_row + row, first + k).data;
          T* to = packed + a_rows[row] + k * slab;
          const auto copy_columns = [&](auto lanes) {
            for (int64_t i = 0; i < std::min<int64_t>(8, run - k); ++i) {
              store(to + i * slab, load(from + i * a.column_step, lanes), Whole{});
            }
          };
          row + width<T> <= count ? copy_columns(Whole{}) : copy_columns(static_cast<int>(count - row));
        }
      }
      for (int64_t column = 0; column < columns; column += panel_width<T>) {
        const Product<T> product{.a = packed,
                                 .a_rows = {a_rows, a_rows + count},
                                 .segments = single_segment,
                                 .run = run,
                                 .a_step = slab,
                                 .b = {},
                                 .c = c.as<T>() + first_row * c.strides[0] + column,
                                 .c_rows = c_rows,
                                 .accumulate = first > 0};
        multiply_panel(product, b.from(first, column), run, std::min(panel_width<T>, columns - column));
      }
    }
  }
}

template <class T>
void multiply_transposed(const View& a, const View& b, const View& c) {
  const int64_t depth = a.sizes[1];
  const Matrix<T> left{a.as<T>(), 1, a.strides[1]}, right{b.as<T>(), b.strides[0], b.strides[1]};
  // Each thread packs all of the factor that is not split, so the longer side is split.
  const int axis = c.sizes[0] >= c.sizes[1] / 2 ? 0 : 1;
  const int64_t unit = axis == 0 ? 6 : panel_width<T>;
  parallel_for(divide_up(c.sizes[axis], unit), unit * c.sizes[1 - axis] * depth / products_per_cost,
               [&](int64_t begin, int64_t end) {
                 const int64_t first = begin * unit, count = std::min(end * unit, c.sizes[axis]) - first;
                 multiply_by_slabs(left.from(axis == 0 ? first : 0, 0), right.from(0, axis == 0 ? 0 : first),
                                   sliced(c, axis, first, count), depth);
               });
}

/// `view` with its leading axes merged into the rows, copied if it must be.
View as_matrix(const View& view, int64_t rows, Scratch& scratch) {
  const Sizes sizes{rows, view.sizes.back()};
  if (const std::optional<Sizes> strides = reshaped_strides(view, sizes))
    return {view.data, view.dtype, sizes, *strides};
  return {const_cast<void*>(arrange(view, row_major_strides(view.sizes), scratch)), view.dtype, sizes, {sizes[1], 1}};
}

// For a row or two, transposing the right factor would cost more than the product.
template <class T>
void multiply_by_dots(const View& a, const View& b, const T* bias, T* c) {
  constexpr int together = 8;
  const int64_t depth = b.sizes[0], columns = b.sizes[1];
  parallel_for(divide_up(columns, together), together * depth * a.sizes[0] / 2, [&](int64_t begin, int64_t end) {
    for (int64_t first = begin * together; first < end * together; first += together) {
      const T* right[together];
      for (int j = 0; j < together; ++j) right[j] = b.as<T>() + std::min(first + j, columns - 1) * b.strides[1];
      for (int64_t row = 0; row < a.sizes[0]; ++row) {
        Vec<T> sums[together];
        std::fill_n(sums, together, Vec<T>(0));
        for_each_vector<T>(depth, [&](int64_t k, auto count) {
          const Vec<T> left = load(a.as<T>() + row * a.strides[0] + k, count);
#pragma GCC unroll 8
          for (int j = 0; j < together; ++j) sums[j] = multiply_add(left, load(right[j] + k, count), sums[j]);
        });
#pragma GCC unroll 8
        for (int j = 0; j < together; ++j) {
          if (first + j < columns)
            c[row * columns + first + j] = lane_sum(sums[j]) + (bias == nullptr ? T(0) : bias[first + j]);
        }
      }
    }
  });
}

template <class T>
void multiply_rows(const View& x, const View& matrix, const T* bias, const View& y, Scratch& scratch) {
  const int64_t rows = y.count() / y.sizes.back();
  const View left = as_matrix(x, rows, scratch);
  if (rows <= 3 && left.strides[1] == 1 && matrix.strides[0] == 1)
    return multiply_by_dots(left, matrix, bias, y.as<T>());
  multiply(left, matrix, bias, as_matrix(y, rows, scratch));
}

template <class T>
void matmul(const KernelCall& call) {
  Scratch scratch;
  if (call.in[1].rank() == 2) return multiply_rows<T>(call.in[0], call.in[1], nullptr, call.out[0], scratch);
  multiply<T>(call.in[0], call.in[1], nullptr, call.out[0]);
}

template <class T>
void linear_kernel(const KernelCall& call) {
  Scratch scratch;
  linear(call.in[0], call.in[1], call.in.size() > 2 ? row_major<T>(call.in[2], scratch) : nullptr, call.out[0]);
}

struct ProductTypes {
  template <class T>
  static constexpr bool has = std::is_floating_point_v<T> || std::is_same_v<T, int64_t>;
};

}  // namespace

template <class T>
void multiply(const View& a, const View& b, const T* bias, const View& c) {
  const int batch_rank = c.rank() - 2;
  const int64_t rows = c.sizes[batch_rank], columns = c.sizes.back(), depth = a.sizes.back();
  if (depth == 0) {
    for (int64_t i = 0; i < c.count(); ++i) c.as<T>()[i] = bias == nullptr ? T(0) : bias[i % columns];
    return;
  }
  constexpr int64_t far_apart = 128;
  if (batch_rank == 0 && bias == nullptr && a.strides[0] == 1 && a.strides[1] >= far_apart && depth >= 32 && rows >= 16)
    return multiply_transposed<T>(a, b, c);
  const Sizes a_strides = broadcast_strides(a, c.sizes), b_strides = broadcast_strides(b, c.sizes);
  const StridedWalk<3> batch(c.sizes, axes_without(batch_rank), {a_strides, b_strides, c.strides});
  const int64_t panels = divide_up(columns, panel_width<T>), units = batch.count() * panels;
  const int parts =
      parts_for(units * rows, depth * std::min(round_up(columns, width<T>), panel_width<T>) / products_per_cost + 1);
  // Threads that split the rows each pack the same panels, so they do that only when panels do not share out evenly.
  const bool even =
      units >= 6 * parts || (units % parts == 0 && (columns % panel_width<T> == 0 || batch.count() % parts == 0));
  const bool by_rows = rows >= parts && (!even || (batch.count() == 1 && rows >= 4 * columns));

  run_parts(parts, by_rows ? rows : units, [&](int, int64_t begin, int64_t end) {
    const int64_t first_row = by_rows ? begin : 0, row_count = by_rows ? end - begin : rows;
    Scratch scratch;
    Product<T> product{};
    product.a_rows = even_offsets(row_count, a_strides[batch_rank], scratch);
    product.c_rows = even_offsets(row_count, columns, scratch).data();
    product.segments = single_segment;
    product.a_step = a_strides.back();
    for (int64_t unit = by_rows ? 0 : begin; unit < (by_rows ? units : end); ++unit) {
      const int64_t column = unit % panels * panel_width<T>;
      batch.each(unit / panels, unit / panels + 1, [&](const auto& at) {
        product.a = a.as<T>() + at[0] + first_row * a_strides[batch_rank];
        product.c = c.as<T>() + at[2] + first_row * columns + column;
        product.bias = bias == nullptr ? nullptr : bias + column;
        const Matrix<T> right{b.as<T>() + at[1] + column * b_strides.back(), b_strides[batch_rank], b_strides.back()};
        multiply_panel(product, right, depth, std::min(panel_width<T>, columns - column));
      });
    }
  });
}

template <class T>
void linear(const View& x, const View& weight, const T* bias, const View& y) {
  Scratch scratch;
  const View transposed{
      weight.data, weight.dtype, {weight.sizes[1], weight.sizes[0]}, {weight.strides[1], weight.strides[0]}};
  multiply_rows(x, transposed, bias, y, scratch);
}

template void multiply(const View&, const View&, const float*, const View&);
template void linear(const View&, const View&, const float*, const View&);
#if GC_IS_BASELINE
template void multiply(const View&, const View&, const double*, const View&);
template void linear(const View&, const View&, const double*, const View&);
#endif

Kernel find_kernel(MatrixOp op, DType dtype) {
  return kernel_for<ProductTypes>(dtype, [&]<class T>(Type<T>) -> Kernel {
    switch (op) {
      case MatrixOp::MatMul: return {matmul<T>};
      case MatrixOp::Linear: return {linear_kernel<T>};
    }
    unknown_op();
  });
}

}  // namespace gradcast::detail::cpu
