#pragma once

#include "variant.h"

namespace gradcast::detail::cpu {

/// An elementwise op on `length` adjacent elements of each input.
using TileFunction = void (*)(const void* const* inputs, void* output, int64_t length);

/// Runs `function` over the output, in its own order. An input that is broadcast or stored in another order is gathered
/// into a small buffer first, so each op needs only its one dense loop.
void map_tiles(const KernelCall& call, TileFunction function);

template <TileFunction function>
constexpr Kernel elementwise_kernel{[](const KernelCall& call) { map_tiles(call, function); }, Layout::LikeInputs};

}  // namespace gradcast::detail::cpu
