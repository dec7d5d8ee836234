#pragma once

#include <gradcast/dtype.h>

#include "kernels/message.h"

namespace gradcast::detail {

inline constexpr int dtype_count = static_cast<int>(DType::Float64) + 1;

template <class T>
using Type = std::type_identity<T>;

/// Calls `use(Type<T>{})` with the C++ type of `dtype`. This is the only switch from dtypes to types.
template <class Use>
decltype(auto) visit_dtype(DType dtype, Use&& use) {
  switch (dtype) {
    case DType::Bool: return use(Type<bool>{});
    case DType::UInt8: return use(Type<uint8_t>{});
    case DType::Int32: return use(Type<int32_t>{});
    case DType::Int64: return use(Type<int64_t>{});
    case DType::Float32: return use(Type<float>{});
    case DType::Float64: return use(Type<double>{});
  }
  fail("unknown dtype ", static_cast<int>(dtype));
}

}  // namespace gradcast::detail
