#include "sliding.h"

namespace gradcast::detail::importing::layers {
namespace {

Sliding pool_sliding(const Call& call, bool pin = false) {
  Sliding sliding(call, call[0], call.integers("kernel_shape"), pin);
  sliding.window.groups = 1;
  return sliding;
}

// ONNX counts positions through the whole tensor, and within an image by rows or by columns.
Tensor positions_of_maxima(const Tensor& x, const Window& window, bool by_columns) {
  const Shape image = spatial_sizes(x);
  Tensor within = run_op(OpKind::MaxPoolIndices, {x}, window);
  if (by_columns) {
    Tensor rest = std::exchange(within, scalar(0));
    for (int axis = image.size() - 1; axis >= 0; --axis) {
      within = within * image[axis] + rest % image[axis];
      rest = trunc_divide(rest, image[axis]);
    }
  }
  Shape planes = x.shape();
  for (const int axis : spatial_axes(x)) planes[axis] = 1;
  return within + (arange(planes.numel()) * image.numel()).reshape(planes);
}

Tensors max_pool(const Call& call) {
  const Sliding sliding = pool_sliding(call, call.wants_output(1));
  const DType dtype = call[0].dtype();
  const Tensor x = sliding.padded(element_size(dtype) == 1 ? call[0].to(float32) : call[0], -INFINITY);
  const Tensor maxima = run_op(OpKind::MaxPool, {x}, sliding.window);
  return {is_floating_point(dtype) ? maxima : saturated(maxima, dtype),
          call.wants_output(1) ? positions_of_maxima(x, sliding.window, call.flag("storage_order")) : Tensor()};
}

bool is_dilated(const Window& window) { return !(window.dilation == Spatial::filled(window.rank(), 1)); }

// A dilated pool is a convolution, since older opsets could not hold it otherwise.
Tensor mean_with_zeros(const Tensor& x, Window window) {
  if (!is_dilated(window)) {
    window.count_padding = true;
    return run_op(OpKind::AvgPool, {x}, window);
  }
  const Shape kernel = kernel_shape(window);
  const Tensor planes = x.reshape(joined({x.size(0) * x.size(1), 1}, spatial_sizes(x)));
  const Tensor filter = full(joined({1, 1}, kernel), 1 / static_cast<double>(kernel.numel().value()), x.dtype());
  const Tensor means = run_op(OpKind::Conv, {planes, filter}, window);
  return means.reshape(joined({x.size(0), x.size(1)}, spatial_sizes(means)));
}

Tensors average_pool(const Call& call) {
  const Sliding sliding = pool_sliding(call);
  const Tensor& x = call[0];
  const bool counts_padding = call.flag("count_include_pad");
  Window window = sliding.window;
  if (!counts_padding && !is_dilated(window) && sliding.amounts.empty()) return {run_op(OpKind::AvgPool, {x}, window)};
  const Tensor padded = sliding.padded(x, 0), means = mean_with_zeros(padded, window);
  if (counts_padding && sliding.overhang == Spatial::filled(window.rank(), 0)) return {means};
  // Divides by the share of each window that counts, which the overhang never does.
  Shape counted = joined({1, 1}, spatial_sizes(x));
  if (!counts_padding) return {means / mean_with_zeros(sliding.padded(ones(counted, x.dtype()), 0), window)};
  for (int axis = 0; axis < window.rank(); ++axis) {
    const int64_t end = std::exchange(window.pad_end[axis], sliding.overhang[axis]) - sliding.overhang[axis];
    counted[axis + 2] = padded.size(axis + 2) + (std::exchange(window.pad_begin[axis], 0) + end);
  }
  return {means / mean_with_zeros(ones(counted, x.dtype()), window)};
}

double pool_power(const Settings& settings) { return static_cast<double>(bounded("p", settings.integer("p", 2), 1)); }

Tensors lp_pool(const Call& call) {
  const Sliding sliding = pool_sliding(call);
  const double p = pool_power(call);
  const Tensor powers = p == 2 ? square(call[0]) : pow(abs(call[0]), p);
  const Tensor sums = mean_with_zeros(sliding.padded(powers, 0), sliding.window) * kernel_shape(sliding.window).numel();
  // Keeps the gradient finite at zero.
  const Tensor is_zero = sums <= 0;
  return {where(is_zero, 0, pow(where(is_zero, 1, sums), 1 / p))};
}

Axes pooled_axes(const Call& call) { return spatial_axes(input_of_rank(call, 0, 3, max_rank)); }

Tensors global_average_pool(const Call& call) { return {mean(call[0], pooled_axes(call), true)}; }
Tensors global_max_pool(const Call& call) { return {amax(call[0], pooled_axes(call), true)}; }
Tensors global_lp_pool(const Call& call) { return {norm(call[0], pool_power(call), pooled_axes(call), true)}; }

// The indices count through the size that the window implies, even where another size is asked for.
Tensors max_unpool(const Call& call) {
  const Window window = window_of(call, call.integers("kernel_shape"));
  const Tensor& x = input_of_rank(call, 0, window.rank() + 2);
  require_input_shape(call, 1, x.shape());
  Shape image;
  for (int axis = 0; axis < window.rank(); ++axis) {
    image.push_back((x.size(axis + 2) - 1) * window.stride[axis] +
                    (window.kernel[axis] - window.pad_begin[axis] - window.pad_end[axis]));
    if (!require(at_least(image.back(), 1), "the pads")) fail("nothing remains of axis ", axis + 2, " of ", x.shape());
  }
  require_proportionate(image, spatial_sizes(x));
  const Shape shape = joined({x.size(0), x.size(1)}, image), wanted = call.has_input(2) ? call.shape(2) : shape;
  if (wanted.size() != shape.size()) fail("found the output shape ", wanted, ", expected ", shape.size(), " axes");
  Tensor y = scatter(zeros({shape.numel()}, x.dtype()), 0, call[1].flatten(), x.flatten()).reshape(shape);
  for (int axis = 0; axis < shape.size(); ++axis) {
    if (!require(at_least(wanted[axis], shape[axis]), "the output shape"))
      fail("found the output shape ", wanted, ", expected at least ", shape);
    y = fitted(y, axis, wanted[axis]);
  }
  return {y};
}

constexpr Operator pool_table[] = {
    {"AveragePool", widened<average_pool>, 0, 0, auto_pad_refusal},
    {"GlobalAveragePool", global_average_pool},
    {"GlobalLpPool", widened<global_lp_pool>},
    {"GlobalMaxPool", global_max_pool},
    {"LpPool", widened<lp_pool>, 0, 0, auto_pad_refusal},
    {"MaxPool", max_pool, 0, 0, auto_pad_refusal},
    {"MaxUnpool", max_unpool, inputs(2)},
};

}  // namespace

Operators pool_operators() { return pool_table; }

}  // namespace gradcast::detail::importing::layers
