#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

namespace gradcast {

/// The type of a tensor's elements.
enum class DType : uint8_t { Bool, UInt8, Int32, Int64, Float32, Float64 };

inline constexpr DType boolean = DType::Bool;
inline constexpr DType uint8 = DType::UInt8;
inline constexpr DType int32 = DType::Int32;
inline constexpr DType int64 = DType::Int64;
inline constexpr DType float32 = DType::Float32;
inline constexpr DType float64 = DType::Float64;

/// A C++ type that a tensor can hold.
template <class T>
concept Element = std::same_as<T, bool> || std::same_as<T, uint8_t> || std::same_as<T, float> ||
    std::same_as<T, double> ||(std::signed_integral<T> && (sizeof(T) == 4 || sizeof(T) == 8));

/// The dtype whose elements are `T`.
template <Element T>
constexpr DType dtype_of() {
  if (std::same_as<T, bool>) return boolean;
  if (std::floating_point<T>) return sizeof(T) == 4 ? float32 : float64;
  return sizeof(T) == 1 ? uint8 : sizeof(T) == 4 ? int32 : int64;
}

constexpr bool is_floating_point(DType dtype) { return dtype == float32 || dtype == float64; }

/// Bytes per element.
size_t element_size(DType dtype);

/// PyTorch's name for the type, such as "float32".
std::string to_string(DType dtype);

}  // namespace gradcast
