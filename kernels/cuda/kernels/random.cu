#include "functors.h"
#include "layout.cuh"
#include "random_numbers.h"

// Element i takes the same words of the same stream as on the CPU.
namespace gradcast::detail::gpu {
namespace {

/// The generator's state, in device memory.
class DrawnWords {
 public:
  explicit DrawnWords(const KernelCall& call)
      : state_(call.in.back().as<int64_t>()),
        stride_(call.in.back().strides[0]),
        next_(call.out.back().as<int64_t>()) {}

  __device__ void block(int64_t index, uint32_t* words) const {
    math::philox(state_[0], state_[stride_], index, words);
  }

  template <class T>
  __device__ T uniform(int64_t i) const {
    constexpr int words_each = sizeof(T) / 4, in_block = 4 / words_each;
    uint32_t words[4];
    block(i / in_block, words);
    return math::unit_interval<T>(words + i % in_block * words_each);
  }

  __device__ void write_next_state() const {
    next_[0] = state_[0];
    next_[1] = state_[stride_] + 1;
  }

 private:
  const int64_t* state_;
  int64_t stride_;
  int64_t* next_;
};

/// Runs `body(words, i)` for each element of the first output. The state moves on even if there is none.
template <class Body>
void for_each_draw(const KernelCall& call, const Body& body) {
  const DrawnWords words(call);
  const int64_t count = call.out[0].count();
  for_each_index(std::max<int64_t>(count, 1), [=] __device__(int64_t i) {
    if (i == 0) words.write_next_state();
    if (i < count) body(words, i);
  });
}

template <class T>
void draw_uniform(const KernelCall& call) {
  T* y = call.out[0].as<T>();
  for_each_draw(call, [=] __device__(const DrawnWords& drawn, int64_t i) { y[i] = drawn.uniform<T>(i); });
}

template <class T>
void draw_normal(const KernelCall& call) {
  T* y = call.out[0].as<T>();
  for_each_draw(call, [=] __device__(const DrawnWords& drawn, int64_t i) {
    uint32_t words[4];
    drawn.block(i, words);
    y[i] = static_cast<T>(
        math::standard_normal(math::unit_interval<double>(words), math::unit_interval<double>(words + 2)));
  });
}

// The draws are float32 and count in row-major order, whatever the type and the order of the elements.
template <class T>
void drop_out(const KernelCall& call) {
  const View& input = call.in[0];
  const double p = call.get<Probability>().value;
  const auto threshold = static_cast<float>(p);
  const auto scale = static_cast<T>(p < 1 ? 1 / (1 - p) : 0);
  const Offsets<2> offsets(input.sizes, memory_order(call.out[0]), {input.strides, row_major_strides(input.sizes)});
  const T* x = input.as<T>();
  T *y = call.out[0].as<T>(), *factors = call.out[1].as<T>();
  for_each_draw(call, [=] __device__(const DrawnWords& drawn, int64_t i) {
    const auto at = offsets(i);
    const T factor = drawn.uniform<float>(at[1]) >= threshold ? scale : 0;
    factors[i] = factor;
    y[i] = x[at[0]] * factor;
  });
}

}  // namespace

Kernel find_kernel(RandomOp op, DType dtype) {
  return kernel_for<math::Floats>(dtype, [&]<class T>(Type<T>) -> Kernel {
    switch (op) {
      case RandomOp::Uniform: return {draw_uniform<T>};
      case RandomOp::Normal: return {draw_normal<T>};
      case RandomOp::Dropout: return {drop_out<T>, Layout::LikeInputs};
    }
    unknown_op();
  });
}

}  // namespace gradcast::detail::gpu
