#pragma once

#include <gradcast/nn/module.h>
#include <gradcast/ops/conv.h>

namespace gradcast::nn {

struct ConvOptions {
  PerAxis stride = 1;
  PerAxis padding = 0;
  PerAxis dilation = 1;
  int64_t groups = 1;
  bool bias = true;
};

template <int Rank>
struct Conv : Module<Conv<Rank>> {
  Conv(int64_t in_channels, int64_t out_channels, const PerAxis& kernel_size, const ConvOptions& options = {});
  Tensor forward(const Tensor& x) const;

  ConvOptions options;
  Parameter weight, bias;
  GC_MEMBERS(weight, bias);
};

using Conv1d = Conv<1>;
using Conv2d = Conv<2>;

}  // namespace gradcast::nn
