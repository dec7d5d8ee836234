#pragma once

#include <gradcast/nn/module.h>
#include <gradcast/ops/assemble.h>
#include <gradcast/ops/conv.h>

namespace gradcast::nn {

struct ConvOptions {
  PerAxis stride = 1;
  PerAxis padding = 0;
  PerAxis dilation = 1;
  int64_t groups = 1;
  bool bias = true;
  PadMode padding_mode = PadMode::Constant;
};

template <int Rank>
struct GC_API Conv : Module<Conv<Rank>> {
  Conv(int64_t in_channels, int64_t out_channels, const PerAxis& kernel_size, const ConvOptions& options = {});
  Tensor forward(const Tensor& x) const;

  ConvOptions options;
  Parameter weight, bias;
  GC_MEMBERS(weight, bias);
};

using Conv1d = Conv<1>;
using Conv2d = Conv<2>;
using Conv3d = Conv<3>;

struct ConvTransposeOptions {
  PerAxis stride = 1;
  PerAxis padding = 0;
  PerAxis output_padding = 0;
  int64_t groups = 1;
  bool bias = true;
  PerAxis dilation = 1;
};

template <int Rank>
struct GC_API ConvTranspose : Module<ConvTranspose<Rank>> {
  ConvTranspose(int64_t in_channels, int64_t out_channels, const PerAxis& kernel_size,
                const ConvTransposeOptions& options = {});
  Tensor forward(const Tensor& x) const;

  ConvTransposeOptions options;
  Parameter weight, bias;
  GC_MEMBERS(weight, bias);
};

using ConvTranspose1d = ConvTranspose<1>;
using ConvTranspose2d = ConvTranspose<2>;
using ConvTranspose3d = ConvTranspose<3>;

}  // namespace gradcast::nn
