#include "sliding.h"

// Matrix products, and the quantised forms of products and convolutions.
namespace gradcast::detail::importing::layers {
namespace {

Tensors matrix_product(const Call& call) { return {matmul(call[0], call[1])}; }

Tensor scaled_by(const Tensor& x, double factor) {
  return factor == 1 ? x : is_floating_point(x.dtype()) ? x * factor : (x.to(float64) * factor).to(x.dtype());
}

Tensors gemm(const Call& call) {
  const Tensor a = call.flag("transA") ? input_of_rank(call, 0, 2).t() : input_of_rank(call, 0, 2);
  const Tensor& b = input_of_rank(call, 1, 2);
  const double alpha = call.real("alpha", 1), beta = call.real("beta", 1);
  const Tensor c = call.has_input(2) && beta != 0 ? scaled_by(call[2], beta) : Tensor();
  const bool transposed = call.flag("transB");
  if (transposed && alpha == 1 && is_floating_point(a.dtype()) &&
      (!c.defined() || try_to_unify(OpKind::Linear, c.shape(), Shape{b.size(0)})))
    return {linear(a, b, c)};
  const Tensor product = scaled_by(matmul(a, transposed ? b.t() : b), alpha);
  if (!c.defined()) return {product};
  require_input_within(call, 2, product.shape());
  return {product + c};
}

/// A scale or a zero point, of which there may be one for each entry along `axis` of a tensor with `rank` axes.
Tensor per_entry(const Tensor& values, int axis, int rank) {
  if (decide(equal(values.numel(), 1), "a scale that may be one number")) return values.reshape({});
  return values.dim() == 1 ? along_axis(values, axis_of(axis, rank), rank) : values;
}

/// Input `index` less its zero point.
Tensor centred(const Call& call, size_t index, size_t zero_point, int axis, DType dtype) {
  const Tensor x = call[index].to(dtype);
  if (!call.has_input(zero_point)) return x;
  const Tensor shifted = x - per_entry(call[zero_point], axis, x.dim()).to(dtype);
  if (!require_equal(OpKind::Sub, shifted.shape(), x.shape()))
    fail("found zero points of shape ", call[zero_point].shape(), " for an input of shape ", x.shape());
  return shifted;
}

/// QLinearMatMul and QLinearConv have their scales at inputs 1, 4 and 6, and the result's zero point at 7.
Tensor requantized(const Call& call, const Tensor& sums, int first_axis, int second_axis) {
  const auto real = [&](size_t index, int axis) { return per_entry(call[index], axis, sums.dim()).to(float32); };
  const Tensor factor = real(1, first_axis) * real(4, second_axis) / real(6, first_axis);
  return saturated(round(sums.to(float32) * factor) + real(7, first_axis), call[7].dtype());
}

Tensors integer_product(const Call& call) {
  return {matmul(centred(call, 0, 2, -2, int32), centred(call, 1, 3, -1, int32))};
}

Tensors quantized_product(const Call& call) {
  if (call[7].dtype() == int8)
    fail("int8 results are not supported: ONNX's text saturates them, but its conformance suite wraps them round");
  return {requantized(call, matmul(centred(call, 0, 2, -2, int32), centred(call, 3, 5, -1, int32)), -2, -1)};
}

// Sums of 8-bit products are exact in float64.
Tensors integer_conv(const Call& call) {
  return {round(convolution(call, centred(call, 0, 2, 1, float64), centred(call, 1, 3, 0, float64), {})).to(int32)};
}

Tensors quantized_conv(const Call& call) {
  const Tensor bias = call.has_input(8) ? call[8].to(float64) : Tensor();
  const Tensor sums = convolution(call, centred(call, 0, 2, 1, float64), centred(call, 3, 5, 0, float64), bias);
  return {requantized(call, sums, 1, 1)};
}

constexpr Operator product_table[] = {
    {"ConvInteger", integer_conv, 0, 0, auto_pad_refusal},
    {"Gemm", widened<gemm>},
    {"MatMul", matrix_product},
    {"MatMulInteger", integer_product},
    {"QLinearConv", quantized_conv, 0, inputs(1, 4, 6), auto_pad_refusal},
    {"QLinearMatMul", quantized_product, 0, inputs(1, 4, 6)},
};

}  // namespace

Operators product_operators() { return product_table; }

}  // namespace gradcast::detail::importing::layers
