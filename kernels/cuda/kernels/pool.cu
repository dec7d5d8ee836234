#include <limits>

#include "functors.h"
#include "sliding.cuh"

// A thread for each element of the result.
namespace gradcast::detail::gpu {
namespace {

template <class T>
void max_pool(const KernelCall& call) {
  const Sliding sliding(call.get<Window>(), call.in[0], call.out[0]);
  const Images<T> x(call.in[0]);
  T* y = call.out[0].as<T>();
  for_each_element(call.out[0].sizes, [=] __device__(int64_t position, int item, int channel, const Place& result) {
    T top = -std::numeric_limits<T>::infinity();
    sliding.for_each_cell(result,
                          [&](const Place& cell, const Place&) { top = math::maximum(top, x(item, channel, cell)); });
    y[position] = top;
  });
}

template <class T>
void max_pool_indices(const KernelCall& call) {
  const Sliding sliding(call.get<Window>(), call.in[0], call.out[0]);
  const Images<T> x(call.in[0]);
  auto* indices = call.out[0].as<int64_t>();
  for_each_element(call.out[0].sizes, [=] __device__(int64_t position, int item, int channel, const Place& result) {
    int64_t best = -1;
    T top = 0;
    sliding.search(result, [&](const Place& cell, const Place&) {
      const T value = x(item, channel, cell);
      if (best >= 0 && value <= top) return false;
      best = sliding.cell_position(cell);
      top = value;
      return math::is_nan(value);
    });
    indices[position] = best < 0 ? 0 : best;
  });
}

// A window's gradient goes to the first of its cells that holds the maximum.
template <class T>
void max_pool_grad(const KernelCall& call) {
  const Sliding sliding(call.get<Window>(), call.out[0], call.in[0]);
  const Images<T> grad(call.in[0]), x(call.in[1]), y(call.in[2]);
  T* dx = call.out[0].as<T>();
  for_each_element(call.out[0].sizes, [=] __device__(int64_t position, int item, int channel, const Place& cell) {
    const T own = x(item, channel, cell);
    T sum = 0;
    sliding.for_each_window(cell, [&](const Place& result, const Place& own_tap) {
      const T top = y(item, channel, result), incoming = grad(item, channel, result);
      if (own != top && !math::is_nan(own)) return;
      sliding.search(result, [&](const Place& other, const Place& tap) {
        if (tap[0] == own_tap[0] && tap[1] == own_tap[1] && tap[2] == own_tap[2]) {
          sum += incoming;
          return true;
        }
        const T earlier = x(item, channel, other);
        return earlier == top || math::is_nan(earlier);
      });
    });
    dx[position] = sum;
  });
}

/// What the sum over a window is divided by.
template <class T>
__device__ T averaged_cells(const Sliding& sliding, const Place& result, bool count_padding) {
  if (count_padding) return static_cast<T>(sliding.taps());
  int64_t count = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const Slide& slide = sliding.axes[axis];
    int inside = 0;
    for (int tap = 0; tap < slide.taps; ++tap) inside += slide.has(slide.cell(result[axis], tap));
    count *= inside;
  }
  return static_cast<T>(count);
}

template <class T>
void avg_pool(const KernelCall& call) {
  const Sliding sliding(call.get<Window>(), call.in[0], call.out[0]);
  const bool count_padding = call.get<Window>().count_padding;
  const Images<T> x(call.in[0]);
  T* y = call.out[0].as<T>();
  for_each_element(call.out[0].sizes, [=] __device__(int64_t position, int item, int channel, const Place& result) {
    T sum = 0;
    sliding.for_each_cell(result, [&](const Place& cell, const Place&) { sum += x(item, channel, cell); });
    y[position] = sum / averaged_cells<T>(sliding, result, count_padding);
  });
}

template <class T>
void avg_pool_grad(const KernelCall& call) {
  const Sliding sliding(call.get<Window>(), call.out[0], call.in[0]);
  const bool count_padding = call.get<Window>().count_padding;
  const Images<T> grad(call.in[0]);
  T* dx = call.out[0].as<T>();
  for_each_element(call.out[0].sizes, [=] __device__(int64_t position, int item, int channel, const Place& cell) {
    T sum = 0;
    sliding.for_each_window(cell, [&](const Place& result, const Place&) {
      sum += grad(item, channel, result) / averaged_cells<T>(sliding, result, count_padding);
    });
    dx[position] = sum;
  });
}

}  // namespace

Kernel find_kernel(PoolOp op, DType dtype) {
  return kernel_for<math::Floats>(dtype, [&]<class T>(Type<T>) -> Kernel {
    switch (op) {
      case PoolOp::MaxPool: return {max_pool<T>, Layout::ChannelsLast};
      case PoolOp::MaxPoolIndices: return {max_pool_indices<T>, Layout::ChannelsLast};
      case PoolOp::MaxPoolGrad: return {max_pool_grad<T>, Layout::ChannelsLast};
      case PoolOp::AvgPool: return {avg_pool<T>, Layout::ChannelsLast};
      case PoolOp::AvgPoolGrad: return {avg_pool_grad<T>, Layout::ChannelsLast};
    }
    unknown_op();
  });
}

}  // namespace gradcast::detail::gpu
