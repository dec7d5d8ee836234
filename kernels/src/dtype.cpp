#include "half_bits.h"
#include "kernels/dispatch.h"

namespace gradcast {

Half::Half(double value) : bits(detail::math::half_bits(value)) {}
Half::operator float() const { return detail::math::half_value(bits); }

size_t element_size(DType dtype) {
  return detail::visit_dtype(dtype, []<class T>(detail::Type<T>) { return sizeof(T); });
}

std::string to_string(DType dtype) {
  return detail::visit_dtype(dtype, []<class T>(detail::Type<T>) -> std::string {
    if (std::is_same_v<T, bool>) return "bool";
    return detail::message(!std::is_integral_v<T> ? "float" : std::is_signed_v<T> ? "int" : "uint", 8 * sizeof(T));
  });
}

}  // namespace gradcast
