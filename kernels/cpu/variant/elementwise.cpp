#include "simd.h"
#include "tiles.h"

namespace gradcast::detail::cpu {
namespace {

template <class T, class Formula>
[[gnu::flatten]] void unary_tile(const void* const* inputs, void* output, int64_t length) {
  const T* x = static_cast<const T*>(inputs[0]);
  T* y = static_cast<T*>(output);
  for_each_vector<T>(length,
                     [=](int64_t i, auto count) { store(y + i, Vec<T>(Formula{}(load(x + i, count))), count); });
}

template <class T, class Formula>
[[gnu::flatten]] void binary_tile(const void* const* inputs, void* output, int64_t length) {
  const T* a = static_cast<const T*>(inputs[0]);
  const T* b = static_cast<const T*>(inputs[1]);
  T* y = static_cast<T*>(output);
  for_each_vector<T>(length, [=](int64_t i, auto count) {
    store(y + i, Vec<T>(Formula{}(load(a + i, count), load(b + i, count))), count);
  });
}

}  // namespace

Kernel find_kernel(UnaryOp op, DType dtype) {
  return visit_functor(op, [&]<class Domain, class Formula>(Domain, Formula) {
    return kernel_for<Domain>(dtype, []<class T>(Type<T>) { return elementwise_kernel<unary_tile<T, Formula>>; });
  });
}

Kernel find_kernel(BinaryOp op, DType dtype) {
  return visit_functor(op, [&]<class Domain, class Formula>(Domain, Formula) {
    return kernel_for<Domain>(dtype, []<class T>(Type<T>) { return elementwise_kernel<binary_tile<T, Formula>>; });
  });
}

}  // namespace gradcast::detail::cpu
