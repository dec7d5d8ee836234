#pragma once

#include <cstdint>

namespace gradcast::detail::onnx {

/// The bits of the nearest float16, with ties going to the even one.
uint16_t float16_bits(float value);

}  // namespace gradcast::detail::onnx
