#include <gradcast/autograd.h>
#include <gradcast/ops.h>

#include <cmath>

#include "autograd/rules.h"
#include "autograd/value.h"

namespace gradcast::detail {
namespace {

Tensor real_outputs(const TensorFunction& function, const Tensors& inputs) {
  Tensors flat;
  for (const Tensor& output : function(inputs)) {
    if (is_floating_point(output.dtype())) flat.push_back(output.flatten().to(float64));
  }
  if (flat.empty()) fail("gradcheck: the function has no floating-point output");
  return cat(flat);
}

// One row per output element, each with the derivatives by the elements of `input`.
std::vector<std::vector<double>> jacobian(const Tensor& outputs, const Tensor& input) {
  std::vector<std::vector<double>> rows;
  for (int64_t i = 0; i < sizes_of(outputs)[0]; ++i) {
    const Tensor row =
        outputs.requires_grad() ? grad(outputs[i], input, {.retain_graph = true, .allow_unused = true}) : Tensor();
    rows.push_back((row.defined() ? row : zeros_like(input)).to_vector<double>());
  }
  return rows;
}

}  // namespace

void check_gradients(const TensorFunction& function, const Tensors& inputs, const GradcheckOptions& options) {
  const GradMode recording(true);
  Tensors wide;
  for (const Tensor& input : inputs)
    wide.push_back(is_floating_point(input.dtype()) ? snapshot(input).to(float64).requires_grad_() : input);
  const Tensor outputs = real_outputs(function, wide);
  for (size_t index = 0; index < wide.size(); ++index) {
    const Tensor& input = wide[index];
    if (!input.requires_grad()) continue;
    const std::vector<std::vector<double>> claimed = jacobian(outputs, input);
    for (int64_t element = 0; element < sample(input.numel()); ++element) {
      const auto moved_by = [&](double distance) {
        Tensors moved = wide;
        moved[index] = input + (arange(input.numel()) == element).to(float64).reshape(input.shape()) * distance;
        return real_outputs(function, moved);
      };
      const std::vector<double> measured =
          ((moved_by(options.eps) - moved_by(-options.eps)) / (2 * options.eps)).to_vector<double>();
      for (size_t row = 0; row < measured.size(); ++row) {
        if (std::abs(claimed[row][element] - measured[row]) <= options.atol + options.rtol * std::abs(measured[row]))
          continue;
        fail("gradcheck: the derivative of output element ", row, " by element ", element, " of input ", index, " is ",
             claimed[row][element], ", but finite differences give ", measured[row]);
      }
    }
  }
}

}  // namespace gradcast::detail
