#include <bit>

#include "functors.h"
#include "layout.cuh"
#include "sums.cuh"

namespace gradcast::detail::gpu {
namespace {

/// Each row has a team of threads: a warp, a part of one, or the block.
template <class T>
struct SoftmaxRows {
  template <class Combine>
  __device__ T over_team(T x, const Combine& combine) const {
    return team > warp_lanes ? block_reduce(x, combine) : warp_reduce(x, combine, team);
  }

  __device__ void forward(int64_t begin, int64_t end) const {
    T top = -std::numeric_limits<T>::infinity(), sum = 0;
    for (int64_t i = begin; i < end; i += team) top = math::maximum(top, first[i]);
    top = over_team(top, [](T a, T b) { return math::maximum(a, b); });
    for (int64_t i = begin; i < end; i += team) sum += std::exp(first[i] - top);
    sum = over_team(sum, Plus{});
    const T log_sum = std::log(sum);
    for (int64_t i = begin; i < end; i += team)
      y[i] = logarithm ? first[i] - top - log_sum : std::exp(first[i] - top) / sum;
  }

  __device__ void backward(int64_t begin, int64_t end) const {
    const T *grad = first, *out = second;
    T sum = 0;
    for (int64_t i = begin; i < end; i += team) sum += logarithm ? grad[i] : grad[i] * out[i];
    sum = over_team(sum, Plus{});
    for (int64_t i = begin; i < end; i += team)
      y[i] = logarithm ? grad[i] - std::exp(out[i]) * sum : out[i] * (grad[i] - sum);
  }

  __device__ void operator()() const {
    const int thread = static_cast<int>(threadIdx.x);
    const int64_t row = int64_t{blockIdx.x} * (block_threads / team) + thread / team;
    // Teams beyond the last row have no elements, but still take part in the shuffles.
    const int64_t begin = row * length + thread % team, end = row < rows ? (row + 1) * length : 0;
    second == nullptr ? forward(begin, end) : backward(begin, end);
  }

  const T *first, *second;
  T* y;
  int64_t rows, length;
  int team;
  bool logarithm;
};

template <class T, bool Log>
void softmax_of_rows(const KernelCall& call) {
  const View& y = call.out[0];
  const int64_t length = y.sizes[call.get<AlongAxis>().axis], rows = y.count() / length;
  const int team = length > 512
                       ? block_threads
                       : static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::min<int64_t>(length, warp_lanes))));
  const auto* first = static_cast<const T*>(arrange(call.in[0], y.strides));
  const auto* second = static_cast<const T*>(call.in.size() > 1 ? arrange(call.in[1], y.strides) : nullptr);
  launch(static_cast<unsigned>(divide_up(rows, block_threads / team)), block_threads,
         SoftmaxRows<T>{first, second, y.as<T>(), rows, length, team, Log});
}

}  // namespace

Kernel find_kernel(SoftmaxOp op, DType dtype) {
  return kernel_for<math::Floats>(dtype, [&]<class T>(Type<T>) -> Kernel {
    switch (op) {
      case SoftmaxOp::Softmax:
      case SoftmaxOp::SoftmaxGrad: return {softmax_of_rows<T, false>, Layout::AxisLast};
      case SoftmaxOp::LogSoftmax:
      case SoftmaxOp::LogSoftmaxGrad: return {softmax_of_rows<T, true>, Layout::AxisLast};
    }
    unknown_op();
  });
}

}  // namespace gradcast::detail::gpu
