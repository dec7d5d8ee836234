#include "op_table.h"

#include <gradcast/autograd.h>

#include <cmath>

#include "kernels/dispatch.h"

namespace testing {

Input between(double low, double high, Input input) {
  input.low = low;
  input.high = high;
  return input;
}

Input whole(int low, int high, Input input) {
  input.whole_numbers = true;
  return between(low, high, std::move(input));
}

Input typed(DType dtype, Input input) {
  input.dtype = dtype;
  return input;
}

std::deque<OpCase>& op_table() {
  static std::deque<OpCase> rows;
  return rows;
}

OpCase& add_op_case(std::string name, std::vector<Input> inputs, TensorFunction function, std::string torch) {
  return op_table().emplace_back(OpCase{std::move(name), std::move(inputs), std::move(function), std::move(torch)});
}

Tensors inputs_for(const OpCase& row, DType dtype, int size_set) {
  return inputs_at(row, dtype, size_set == 0 ? DynamicSizes{3, 9, 7} : DynamicSizes{5, 12, 10}, size_set);
}

Tensors inputs_at(const OpCase& row, DType dtype, const DynamicSizes& sizes, int seed) {
  const RandomOptions seeded{Generator(row.name.size() + seed), float64};
  Tensors inputs;
  for (const Input& input : row.inputs) {
    Shape shape;
    for (int64_t size : input.sizes) shape.push_back(size < 0 ? sizes[-1 - size] : size);
    const DType type = input.dtype.value_or(dtype);
    const auto low = static_cast<int64_t>(std::ceil(input.low)), high = static_cast<int64_t>(input.high);
    const Tensor values = input.whole_numbers || !is_floating_point(type)
                              ? randint(detail::is_unsigned(type) || type == boolean ? std::max<int64_t>(low, 0) : low,
                                        high + 1, shape, seeded)
                              : rand(shape, seeded) * (input.high - input.low) + input.low;
    inputs.push_back(values.to(type));
  }
  return inputs;
}

Tensors outputs_of(const OpCase& row, const Tensors& inputs) {
  if (row.random) manual_seed(1);
  return row.function(inputs);
}

Tensor probe(const Tensors& tensors) {
  Tensor total = scalar(0, float64);
  for (const Tensor& tensor : tensors) {
    if (!is_floating_point(tensor.dtype())) continue;
    const Tensor steps = (arange(tensor.numel(), float64) + 1) * 0.618034;
    const Tensor weights = (steps - steps.to(int64) - 0.3).to(tensor.dtype());
    total += (tensor * weights.reshape(tensor.shape())).sum().to(float64);
  }
  return total;
}

TensorFunction with_gradients(const TensorFunction& function) {
  return [function](Tensors inputs) {
    Tensors reals;
    for (Tensor& input : inputs) {
      if (!is_floating_point(input.dtype())) continue;
      if (!input.requires_grad()) input = input.detach().requires_grad_();
      reals.push_back(input);
    }
    const Tensor total = probe(function(inputs));
    if (!total.requires_grad()) return Tensors();
    Tensors gradients = grad({total}, reals, {.create_graph = true, .allow_unused = true});
    for (size_t i = 0; i < reals.size(); ++i) {
      if (!gradients[i].defined()) gradients[i] = zeros_like(reals[i]);
    }
    return gradients;
  };
}

}  // namespace testing
