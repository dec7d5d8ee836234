#include <cmath>

#include "sort.cuh"

namespace gradcast::detail::gpu {
namespace {

/// Each thread sums one piece of a line. If there are several, a first launch finds only the pieces' totals.
template <class T>
struct RunningSums {
  using Total = std::conditional_t<std::is_floating_point_v<T>, double, T>;

  __device__ void operator()(int64_t i) const {
    const int64_t line = i % lines.count(), piece = i / lines.count();
    const auto at = lines(line);
    Total total = 0;
    for (int64_t earlier = 0; !only_totals && earlier < piece; ++earlier)
      total += totals[earlier * lines.count() + line];
    for (int64_t k = piece * piece_length, end = std::min(k + piece_length, length); k < end; ++k) {
      const int64_t position = backwards ? length - 1 - k : k;
      total += x[at[0] + position * x_step];
      if (!only_totals) y[at[1] + position * y_step] = static_cast<T>(total);
    }
    if (only_totals) totals[i] = total;
  }

  const T* x;
  T* y;
  Offsets<2> lines;
  int64_t x_step, y_step, length, piece_length;
  bool backwards, only_totals = false;
  Total* totals = nullptr;
};

template <class T>
void cumulative_sum(const KernelCall& call) {
  const View &x = call.in[0], &y = call.out[0];
  const AlongAxis along = call.get<AlongAxis>();
  const int64_t length = x.sizes[along.axis];
  const int64_t piece_length = std::max<int64_t>(128, std::llround(std::sqrt(static_cast<double>(length))));
  const int64_t pieces = divide_up(length, piece_length);
  Sizes starts = x.sizes;
  starts[along.axis] = 1;
  const Offsets<2> lines(starts, memory_order(y), {x.strides, y.strides});
  RunningSums<T> sums{x.as<T>(), y.as<T>(),    lines,         x.strides[along.axis], y.strides[along.axis],
                      length,    piece_length, along.step < 0};
  if (pieces > 1) {
    sums.totals = scratch<typename RunningSums<T>::Total>((pieces - 1) * lines.count());
    sums.only_totals = true;
    for_each_index((pieces - 1) * lines.count(), sums);
    sums.only_totals = false;
  }
  for_each_index(pieces * lines.count(), sums);
}

void sorted_positions(const KernelCall& call) {
  const View &x = call.in[0], &y = call.out[0];
  const AlongAxis along = call.get<AlongAxis>();
  const Keyed* sorted = sort_lines(x, along.axis, along.step < 0);
  const int64_t length = x.sizes[along.axis], kept = y.sizes[along.axis];
  auto* positions = y.as<int64_t>();
  for_each_index(y.count(),
                 [=] __device__(int64_t i) { positions[i] = sorted[i / kept * length + i % kept].position; });
}

}  // namespace

Kernel find_kernel(LineOp op, DType dtype) {
  return kernel_for<math::Numbers>(dtype, [&]<class T>(Type<T>) -> Kernel {
    switch (op) {
      case LineOp::CumSum: return {cumulative_sum<math::Wrapping<T>>, Layout::LikeInputs};
      case LineOp::ArgSort: return {sorted_positions, Layout::AxisLast};
    }
    unknown_op();
  });
}

}  // namespace gradcast::detail::gpu
