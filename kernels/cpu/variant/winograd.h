#pragma once

#include "geometry.h"

// Winograd's F(4x4, 3x3): a 3x3 convolution and its gradients in a quarter of the multiplications.
namespace gradcast::detail::cpu::winograd {

/// Whether these kernels are enabled and compute such a window, and there is enough work to pay for their transforms.
bool suits(const Geometry& g);

// The transforms mix a tile's pixels, so a huge or NaN one would spoil results that do not see it. On meeting one these
// return false, and the output is left for another kernel to write.
bool try_conv(const KernelCall& call, const Geometry& g);
bool try_conv_transpose(const KernelCall& call, const Geometry& g);
bool try_conv_weight_grad(const KernelCall& call, const Geometry& g);

}  // namespace gradcast::detail::cpu::winograd
