#pragma once

#include <gradcast/dtype.h>

#include "kernels/message.h"

namespace gradcast::detail {

inline constexpr int dtype_count = static_cast<int>(DType::Float16) + 1;

/// The type in which ops compute on `dtype`. Where that is another, backends only copy and convert its elements.
constexpr DType working_type(DType dtype) {
  if (dtype == int8 || dtype == int16 || dtype == uint16) return int32;
  return dtype == uint32 ? int64 : dtype == float16 ? float32 : dtype;
}

template <class T>
constexpr bool is_working_type = working_type(dtype_of<T>()) == dtype_of<T>();

constexpr bool is_unsigned(DType dtype) {
  return dtype == uint8 || dtype == uint16 || dtype == uint32 || dtype == uint64;
}

template <class T>
using Type = std::type_identity<T>;

/// The cases of a switch over a `DType`.
#define GC_USE_EACH_TYPE(use)                       \
  case DType::Bool: return use(Type<bool>{});       \
  case DType::UInt8: return use(Type<uint8_t>{});   \
  case DType::Int32: return use(Type<int32_t>{});   \
  case DType::Int64: return use(Type<int64_t>{});   \
  case DType::Float32: return use(Type<float>{});   \
  case DType::Float64: return use(Type<double>{});  \
  case DType::Int8: return use(Type<int8_t>{});     \
  case DType::Int16: return use(Type<int16_t>{});   \
  case DType::UInt16: return use(Type<uint16_t>{}); \
  case DType::UInt32: return use(Type<uint32_t>{}); \
  case DType::UInt64: return use(Type<uint64_t>{}); \
  case DType::Float16: return use(Type<Half>{});

/// Calls `use(Type<T>{})` with the C++ type of `dtype`. Device code cannot throw, so it has its own, `with_type`.
template <class Use>
decltype(auto) visit_dtype(DType dtype, Use&& use) {
  switch (dtype) { GC_USE_EACH_TYPE(use) }
  fail("unknown dtype ", static_cast<int>(dtype));
}

}  // namespace gradcast::detail
