#pragma once

#include <gradcast/api.h>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

namespace gradcast {

/// The type of a tensor's elements.
enum class DType : uint8_t {
  Bool,
  UInt8,
  Int32,
  Int64,
  Float32,
  Float64,
  Int8,
  Int16,
  UInt16,
  UInt32,
  UInt64,
  Float16
};

inline constexpr DType boolean = DType::Bool;
inline constexpr DType uint8 = DType::UInt8;
inline constexpr DType uint16 = DType::UInt16;
inline constexpr DType uint32 = DType::UInt32;
inline constexpr DType uint64 = DType::UInt64;
inline constexpr DType int8 = DType::Int8;
inline constexpr DType int16 = DType::Int16;
inline constexpr DType int32 = DType::Int32;
inline constexpr DType int64 = DType::Int64;
inline constexpr DType float16 = DType::Float16;
inline constexpr DType float32 = DType::Float32;
inline constexpr DType float64 = DType::Float64;

/// One element of a float16 tensor, in IEEE 754's layout.
struct GC_API Half {
  Half() = default;
  /// Rounds to the nearest, and halves to even.
  explicit Half(double value);
  operator float() const;

  uint16_t bits;
};

/// A C++ type that a tensor can hold.
template <class T>
concept Element = std::same_as<T, Half> || std::same_as<T, float> || std::same_as<T, double> ||
    (std::integral<T> && !std::same_as<T, char> && sizeof(T) <= 8);

/// The dtype whose elements are `T`.
template <Element T>
constexpr DType dtype_of() {
  if (std::same_as<T, bool>) return boolean;
  if (!std::integral<T>) return sizeof(T) == 2 ? float16 : sizeof(T) == 4 ? float32 : float64;
  if (std::is_signed_v<T>) return sizeof(T) == 1 ? int8 : sizeof(T) == 2 ? int16 : sizeof(T) == 4 ? int32 : int64;
  return sizeof(T) == 1 ? uint8 : sizeof(T) == 2 ? uint16 : sizeof(T) == 4 ? uint32 : uint64;
}

constexpr bool is_floating_point(DType dtype) { return dtype == float32 || dtype == float64 || dtype == float16; }

/// Bytes per element.
GC_API size_t element_size(DType dtype);

/// PyTorch's name for the type, such as "float32".
GC_API std::string to_string(DType dtype);

}  // namespace gradcast
