#include "functors.h"
#include "layout.cuh"

namespace gradcast::detail::gpu {
namespace {

template <class T>
struct AdamFactors {
  T coupled_decay, shrink, new_share, old_square_share, new_square_share, step_size, root_scale, floor;
};

// Each output may be the memory of the input that it replaces.
template <class T>
struct AdamStep {
  __device__ AdamFactors<T> factors_at(double step) const {
    const auto narrowed = [](double number) { return static_cast<T>(number); };
    return {narrowed(decoupled ? 0 : *decay),
            narrowed(decoupled ? 1 - *lr * *decay : 1),
            narrowed(1 - *beta1),
            narrowed(*beta2),
            narrowed(1 - *beta2),
            narrowed(*lr / (1 - std::pow(*beta1, step))),
            narrowed(1 / std::sqrt(1 - std::pow(*beta2, step))),
            narrowed(*eps)};
  }

  // The block that is the last to have read the old count writes the new one.
  __device__ void count_step(double step) const {
    __threadfence();
    if (atomicAdd(readers, 1U) != gridDim.x - 1) return;
    __threadfence();
    *new_steps = step;
    *readers = 0;
  }

  __device__ void operator()() const {
    __shared__ AdamFactors<T> of_block;
    double step = 0;
    if (threadIdx.x == 0) {
      step = *steps + 1;
      of_block = factors_at(step);
    }
    __syncthreads();
    const AdamFactors<T> k = of_block;
    const int64_t stride = int64_t{gridDim.x} * blockDim.x;
    for (int64_t i = int64_t{blockIdx.x} * blockDim.x + threadIdx.x; i < grad_offsets.count(); i += stride) {
      const T weight = weights[i], grad = k.coupled_decay * weight + grads[grad_offsets(i)[0]];
      const T average = k.new_share * (grad - averages[i]) + averages[i];
      const T square = k.new_square_share * grad * grad + k.old_square_share * squares[i];
      new_averages[i] = average;
      new_squares[i] = square;
      new_weights[i] = weight * k.shrink - k.step_size * average / (std::sqrt(square) * k.root_scale + k.floor);
    }
    if (threadIdx.x == 0) count_step(step);
  }

  const T *weights, *averages, *squares, *grads;
  Offsets<1> grad_offsets;
  const double *steps, *lr, *beta1, *beta2, *eps, *decay;
  bool decoupled;
  T *new_weights, *new_averages, *new_squares;
  double* new_steps;
  unsigned* readers;
};

template <class T>
void adam_step(const KernelCall& call) {
  constexpr int64_t most_blocks = 512;  // Few enough for their float64 powers to cost little.
  const std::span<const View> in = call.in, out = call.out;
  const View& grad = in[4];
  const int64_t blocks = std::clamp<int64_t>(divide_up(grad.count(), block_threads), 1, most_blocks);
  launch(static_cast<unsigned>(blocks), block_threads,
         AdamStep<T>{row_major<T>(in[0]),
                     row_major<T>(in[1]),
                     row_major<T>(in[2]),
                     grad.as<T>(),
                     {grad.sizes, memory_order(out[0]), {grad.strides}},
                     in[3].as<double>(),
                     in[5].as<double>(),
                     in[6].as<double>(),
                     in[7].as<double>(),
                     in[8].as<double>(),
                     in[9].as<double>(),
                     call.get<WeightDecay>() == WeightDecay::Decoupled,
                     out[0].as<T>(),
                     out[1].as<T>(),
                     out[2].as<T>(),
                     out[3].as<double>(),
                     block_counter()});
}

}  // namespace

Kernel find_kernel(UpdateOp op, DType dtype) {
  return kernel_for<math::Floats>(dtype, [&]<class T>(Type<T>) -> Kernel {
    switch (op) {
      case UpdateOp::Adam: return {adam_step<T>};
    }
    unknown_op();
  });
}

}  // namespace gradcast::detail::gpu
