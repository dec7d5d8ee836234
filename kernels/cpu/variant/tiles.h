#pragma once

#include "variant.h"

namespace gradcast::detail::cpu {

/// Runs `function` over the output, in its own order. An input that is broadcast or stored in another order is gathered
/// into a small buffer first, so each op needs only its one dense loop.
void map_tiles(const KernelCall& call, TileFunction function);

template <TileFunction function>
constexpr Kernel elementwise_kernel{[](const KernelCall& call) { map_tiles(call, function); }, Layout::LikeInputs,
                                    [](DType) { return function; }};

/// Runs the call's epilogue, if it has one, on finished elements of its first output.
template <class T>
void finish(const KernelCall& call, T* elements, int64_t count) {
  const void* input = elements;
  if (call.epilogue != nullptr) call.epilogue(&input, elements, count);
}

}  // namespace gradcast::detail::cpu
