#pragma once

#include "geometry.h"

// Winograd's F(4x4, 3x3): a 3x3 convolution and its gradients in a quarter of the multiplications.
namespace gradcast::detail::cpu::winograd {

/// Whether the window is one that these kernels compute, and there is enough work to pay for their transforms.
bool suits(const Geometry& g);

void conv(const KernelCall& call, const Geometry& g);
void conv_transpose(const KernelCall& call, const Geometry& g);
void conv_weight_grad(const KernelCall& call, const Geometry& g);

}  // namespace gradcast::detail::cpu::winograd
