#include <gradcast/nn/conv.h>

#include <array>

#include "default_init.h"
#include "kernels/message.h"

namespace gradcast::nn {

using namespace detail;

namespace {

void require_groups(const char* layer, int rank, int64_t in_channels, int64_t out_channels, int64_t groups) {
  if (groups < 1 || in_channels % groups != 0 || out_channels % groups != 0) {
    fail(layer, rank, "d: ", in_channels, " input and ", out_channels, " output channels cannot be split into ", groups,
         " groups");
  }
}

int64_t on_axis(const char* layer, int rank, const char* what, const PerAxis& setting, int axis) {
  if (setting.size() != 1 && setting.size() != rank)
    fail(layer, rank, "d: found the ", what, " ", setting, ", expected 1 or ", rank, " numbers");
  return setting[axis % setting.size()];
}

/// Gives `conv` a weight of [rows, columns, kernel...] and, if its options ask for one, a bias.
template <class Layer>
void add_parameters(Layer& conv, const char* layer, int rank, Shape shape, const PerAxis& kernel_size,
                    int64_t out_channels) {
  Dim fan_in = shape[1];
  for (int axis = 0; axis < rank; ++axis) {
    shape.push_back(on_axis(layer, rank, "kernel size", kernel_size, axis));
    fan_in = fan_in * shape.back();
  }
  conv.weight = default_parameter("weight", shape, fan_in);
  if (conv.options.bias) conv.bias = default_parameter("bias", {out_channels}, fan_in);
}

/// A convolution's padding as the amounts that `pad` takes.
Shape padding_amounts(int rank, const Tensor& weight, const ConvOptions& options) {
  Shape amounts;
  for (int axis = rank - 1; axis >= 0; --axis) {
    const int64_t padding = on_axis("Conv", rank, "padding", options.padding, axis);
    const int64_t stride = on_axis("Conv", rank, "stride", options.stride, axis);
    const int64_t dilation = on_axis("Conv", rank, "dilation", options.dilation, axis);
    if (padding < 0 && (padding != same_padding || stride != 1)) {
      fail("Conv", rank, "d: found the padding ", options.padding, " at the stride ", options.stride,
           ", expected 0 or more, or same_padding at stride 1");
    }
    const Dim total = padding == same_padding ? (weight.size(axis + 2) - 1) * dilation : Dim(2 * padding);
    amounts.push_back(total / 2);
    amounts.push_back(total - total / 2);
  }
  return amounts;
}

}  // namespace

template <int Rank>
Conv<Rank>::Conv(int64_t in_channels, int64_t out_channels, const PerAxis& kernel_size, const ConvOptions& options)
    : options(options) {
  require_groups("Conv", Rank, in_channels, out_channels, options.groups);
  add_parameters(*this, "Conv", Rank, {out_channels, in_channels / options.groups}, kernel_size, out_channels);
}

template <int Rank>
Tensor Conv<Rank>::forward(const Tensor& x) const {
  constexpr auto conv = std::array{conv1d, conv2d, conv3d}[Rank - 1];
  if (options.padding_mode == PadMode::Constant)
    return conv(x, weight, bias, {options.stride, options.padding, options.dilation, options.groups});
  return conv(pad(x, padding_amounts(Rank, weight, options), {options.padding_mode}), weight, bias,
              {options.stride, 0, options.dilation, options.groups});
}

template struct Conv<1>;
template struct Conv<2>;
template struct Conv<3>;

template <int Rank>
ConvTranspose<Rank>::ConvTranspose(int64_t in_channels, int64_t out_channels, const PerAxis& kernel_size,
                                   const ConvTransposeOptions& options)
    : options(options) {
  require_groups("ConvTranspose", Rank, in_channels, out_channels, options.groups);
  add_parameters(*this, "ConvTranspose", Rank, {in_channels, out_channels / options.groups}, kernel_size, out_channels);
}

template <int Rank>
Tensor ConvTranspose<Rank>::forward(const Tensor& x) const {
  constexpr auto conv = std::array{conv_transpose1d, conv_transpose2d, conv_transpose3d}[Rank - 1];
  return conv(x, weight, bias,
              {options.stride, options.padding, options.output_padding, options.groups, options.dilation});
}

template struct ConvTranspose<1>;
template struct ConvTranspose<2>;
template struct ConvTranspose<3>;

}  // namespace gradcast::nn
