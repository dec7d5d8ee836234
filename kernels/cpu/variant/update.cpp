#include <limits>

#include "copy.h"
#include "simd.h"
#include "system.h"
#include "thread_pool.h"

namespace gradcast::detail::cpu {
namespace {

/// WebAssembly has no mode that flushes denormals, and rounding would keep a decaying moment among them for good.
template <class T>
Vec<T> flushed(Vec<T> moment) {
#ifdef __wasm__
  return select(abs(moment) < Vec<T>(std::numeric_limits<T>::min()), Vec<T>(0), moment);
#else
  return moment;
#endif
}

// Each output may be the memory of the input that it replaces.
template <class T>
void adam(const KernelCall& call) {
  using V = Vec<T>;
  const auto scalar = [&](int input) { return *call.in[input].as<double>(); };
  const double step = scalar(3) + 1, lr = scalar(5), beta1 = scalar(6), beta2 = scalar(7), eps = scalar(8),
               decay = scalar(9);
  const bool decoupled = call.get<WeightDecay>() == WeightDecay::Decoupled;
  const double step_size = lr / (1 - std::pow(beta1, step)), root_scale = 1 / std::sqrt(1 - std::pow(beta2, step));

  Scratch scratch;
  const T* weights = row_major<T>(call.in[0], scratch);
  const T* averages = row_major<T>(call.in[1], scratch);
  const T* squares = row_major<T>(call.in[2], scratch);
  const T* grads = row_major<T>(call.in[4], scratch);
  T *new_weights = call.out[0].as<T>(), *new_averages = call.out[1].as<T>(), *new_squares = call.out[2].as<T>();
  // Once a gradient stays at zero, its moments decay into denormals.
  const FlushDenormals flush;
  parallel_for(call.out[0].count(), 4, [=](int64_t begin, int64_t end) {
    const V coupled_decay(decoupled ? 0 : decay), shrink(decoupled ? 1 - lr * decay : 1);
    const V new_share(1 - beta1), old_square_share(beta2), new_square_share(1 - beta2);
    const V size(step_size), scale(root_scale), floor(eps);
    for_each_vector<T>(end - begin, [=](int64_t offset, auto count) {
      const int64_t i = begin + offset;
      const V weight = load(weights + i, count), old_average = load(averages + i, count);
      const V grad = multiply_add(coupled_decay, weight, load(grads + i, count));
      const V average = multiply_add(new_share, grad - old_average, old_average);
      const V square = multiply_add(new_square_share * grad, grad, old_square_share * load(squares + i, count));
      store(new_averages + i, flushed<T>(average), count);
      store(new_squares + i, flushed<T>(square), count);
      store(new_weights + i, weight * shrink - size * average / multiply_add(sqrt(square), scale, floor), count);
    });
  });
  *call.out[3].as<double>() = step;
}

}  // namespace

Kernel find_kernel(UpdateOp op, DType dtype) {
  return kernel_for<Floats>(dtype, [&]<class T>(Type<T>) -> Kernel {
    switch (op) {
      case UpdateOp::Adam: return {adam<T>};
    }
    unknown_op();
  });
}

}  // namespace gradcast::detail::cpu
