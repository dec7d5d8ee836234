#pragma once

#include <random>

#include "devices.h"

namespace testing {

/// Compares the GPU with the CPU, on seeded random inputs that are stored in random ways.
class Parity {
 public:
  explicit Parity(unsigned seed) : dtype(seed % 2 == 0 ? float64 : float32), bits_(seed) { manual_seed(seed); }

  /// From `least` to `most`, both included.
  int between(int least, int most) { return least + static_cast<int>(bits_() % (most - least + 1)); }
  bool coin() { return between(0, 1) == 1; }
  Tensor noise(const Shape& shape) const { return randn(shape).to(dtype); }

  void check(const Tensors& inputs, const std::function<Tensors(const Tensors&)>& compute, double in_float32 = 1e-4) {
    Tensors on_gpu;
    for (const Tensor& input : inputs) on_gpu.push_back(input.defined() ? stored_at_random(input) : input);
    const Tensors found = compute(on_gpu), expected = compute(inputs);
    for (size_t output = 0; output < expected.size(); ++output) {
      CAPTURE(output);
      REQUIRE(found[output].device() == gpu);
      CHECK_CLOSE(found[output].to(Device{}), expected[output], dtype == float64 ? 1e-9 : in_float32);
    }
  }

  DType dtype;

 private:
  // Dense, or with two axes swapped, and perhaps with gaps, an offset or a backward axis.
  Tensor stored_at_random(const Tensor& x) {
    const int axis = between(0, x.dim() - 1), other = coin() ? axis : between(0, x.dim() - 1);
    const auto stored = [&](const Tensor& values) {
      return values.transpose(axis, other).contiguous().to(gpu).transpose(axis, other);
    };
    const int changed = between(0, x.dim() - 1);
    switch (between(0, 5)) {
      case 0: return flip(stored(flip(x, changed)), changed);
      case 1: return stored(cat({x, x}, changed)).narrow(changed, x.size(changed), x.size(changed));
      case 2: return stored(stack({x, x}, changed + 1)).select(changed + 1, 1);
      default: return stored(x);
    }
  }

  std::mt19937 bits_;
};

}  // namespace testing
