#include <gradcast/nn/conv.h>

#include "default_init.h"
#include "kernels/message.h"

namespace gradcast::nn {

using namespace detail;

template <int Rank>
Conv<Rank>::Conv(int64_t in_channels, int64_t out_channels, const PerAxis& kernel_size, const ConvOptions& options)
    : options(options) {
  if (options.groups < 1 || in_channels % options.groups != 0 || out_channels % options.groups != 0) {
    fail("Conv", Rank, "d: ", in_channels, " input and ", out_channels, " output channels cannot be split into ",
         options.groups, " groups");
  }
  if (kernel_size.size() != 1 && kernel_size.size() != Rank) {
    fail("Conv", Rank, "d: found the kernel size ", kernel_size, ", expected 1 or ", Rank, " numbers");
  }
  Shape shape{in_channels / options.groups};
  for (int axis = 0; axis < Rank; ++axis) shape.push_back(kernel_size[axis % kernel_size.size()]);
  const Dim fan_in = shape.numel();
  shape.insert(0, out_channels);
  weight = default_parameter("weight", shape, fan_in);
  if (options.bias) bias = default_parameter("bias", {out_channels}, fan_in);
}

template <int Rank>
Tensor Conv<Rank>::forward(const Tensor& x) const {
  return (Rank == 1 ? conv1d : conv2d)(x, weight, bias,
                                       {options.stride, options.padding, options.dilation, options.groups});
}

template struct Conv<1>;
template struct Conv<2>;

}  // namespace gradcast::nn
