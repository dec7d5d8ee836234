#include <algorithm>

#include "random_numbers.h"
#include "thread_pool.h"
#include "variant.h"

namespace gradcast::detail::cpu {
namespace {

constexpr int blocks_at_once = 64;

// Element i depends on the state and i alone, so threads and instruction sets do not change the draws.
template <class T, int WordsEach, class Draw>
void fill_with_draws(const KernelCall& call, int64_t cost, const Draw& draw) {
  const int64_t seed = call.in[0].as<int64_t>()[0];
  const int64_t stream = call.in[0].as<int64_t>()[call.in[0].strides[0]];
  constexpr int64_t batch = 4 * blocks_at_once / WordsEach;
  const int64_t count = call.out[0].count();
  parallel_for(divide_up(count, batch), batch * cost, [&](int64_t begin, int64_t end) {
    uint32_t words[4 * blocks_at_once];
    for (int64_t index = begin; index < end; ++index) {
      philox<blocks_at_once>(seed, stream, index * blocks_at_once, words);
      T* values = call.out[0].as<T>() + index * batch;
      const int64_t length = std::min(batch, count - index * batch);
      for (int64_t i = 0; i < length; ++i) values[i] = draw(words + i * WordsEach);
    }
  });
  call.out[1].as<int64_t>()[0] = seed;
  call.out[1].as<int64_t>()[1] = stream + 1;
}

template <class T>
void uniform(const KernelCall& call) {
  fill_with_draws<T, sizeof(T) / 4>(call, 4, [](const uint32_t* words) { return unit_interval<T>(words); });
}

template <class T>
void normal(const KernelCall& call) {
  fill_with_draws<T, 4>(call, 100, [](const uint32_t* words) {
    return static_cast<T>(standard_normal(unit_interval<double>(words), unit_interval<double>(words + 2)));
  });
}

}  // namespace

Kernel find_kernel(RandomOp op, DType dtype) {
  return kernel_for<Floats>(dtype, [&]<class T>(Type<T>) -> Kernel {
    switch (op) {
      case RandomOp::Uniform: return {uniform<T>};
      case RandomOp::Normal: return {normal<T>};
      case RandomOp::Dropout: return {};
    }
    unknown_op();
  });
}

}  // namespace gradcast::detail::cpu
