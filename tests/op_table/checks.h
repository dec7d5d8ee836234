#pragma once

#include <algorithm>
#include <cstdlib>

#include "autograd/graph.h"
#include "export/capture.h"
#include "judges.h"
#include "op_table.h"

// What the checks of the table share.
namespace testing {

inline TensorFunction seeded(const OpCase& row) {
  return [&row](const Tensors& inputs) { return outputs_of(row, inputs); };
}

/// The row's outputs followed by their gradients.
inline TensorFunction values_and_gradients(const OpCase& row) {
  return [&row](const Tensors& inputs) {
    Tensors results = outputs_of(row, inputs);
    for (const Tensor& gradient : with_gradients(seeded(row))(inputs)) results.push_back(gradient);
    return results;
  };
}

inline void check_all_close(const Tensors& found, const Tensors& expected, double tolerance) {
  REQUIRE(found.size() == expected.size());
  for (size_t i = 0; i < found.size(); ++i) {
    CAPTURE(i);
    CHECK_CLOSE(found[i], expected[i], tolerance);
  }
}

inline std::vector<DynamicAxis> dynamic_axes_of(const Input& input) {
  std::vector<DynamicAxis> axes;
  for (int axis = 0; axis < std::ssize(input.sizes); ++axis) {
    if (input.sizes[axis] < 0) axes.push_back({axis, detail::message("BHW"[-1 - input.sizes[axis]])});
  }
  return axes;
}

inline detail::Graph traced(const OpCase& row, const TensorFunction& function, const Tensors& inputs) {
  ExportOptions options{.dynamic_batch = false};
  for (const Input& input : row.inputs) {
    const std::string& name = options.input_names.emplace_back(detail::message("x", options.input_names.size()));
    options.dynamic_axes[name] = dynamic_axes_of(input);
  }
  return detail::capture({.samples = inputs, .function = detail::named_function(function), .training = true}, options);
}

inline detail::Graph traced(const OpCase& row, const TensorFunction& function, DType dtype) {
  return traced(row, function, inputs_for(row, dtype));
}

inline Tensor stored_in_reverse(const Tensor& x) {
  Axes reversed;
  for (int axis = x.dim() - 1; axis >= 0; --axis) reversed.push_back(axis);
  return x.permute(reversed).contiguous().permute(reversed);
}

inline Tensor stored_channels_last(const Tensor& x) {
  return x.dim() < 2 ? x : x.transpose(1, -1).contiguous().transpose(1, -1);
}

inline Tensor stored_with_gaps(const Tensor& x) {
  Shape doubled = x.shape();
  doubled.push_back(2);
  return where(tensor({false, true}).to(x.device()), x.unsqueeze(-1).expand(doubled), true).contiguous().select(-1, 1);
}

inline double tolerance_for(const OpCase& row, DType dtype) {
  return dtype == float64 && !row.random ? row.tolerance * 1e-3 : row.tolerance;
}

inline constexpr double float16_tolerance = 2e-2;

inline bool lists(const OpCase& row, DType dtype) {
  return std::count(row.dtypes.begin(), row.dtypes.end(), dtype) > 0;
}

/// The types that a row does not list. Each follows the rows of a type that is like it.
inline std::vector<DType> further_types(const OpCase& row) {
  std::vector<DType> types;
  if (row.name != "near zero") types.push_back(float16);  // Its numbers are too small for that.
  if (lists(row, int32)) types.insert(types.end(), {int8, int16});
  if (lists(row, uint8)) types.insert(types.end(), {uint16, uint32});
  // No type holds both uint64 and int64.
  if (lists(row, uint8) && row.name != "mixed types") types.push_back(uint64);
  return types;
}

inline double rounding_tolerance(const OpCase& row, DType dtype) {
  return dtype == float16 ? std::max(row.tolerance, float16_tolerance) : row.tolerance;
}

/// Each row or, if the environment has GRADCAST_ROWS, each whose name contains that.
template <class Check>
void for_each_row(const Check& check) {
  const char* chosen = std::getenv("GRADCAST_ROWS");
  int checked = 0;
  for (const OpCase& row : op_table()) {
    if (chosen != nullptr && row.name.find(chosen) == std::string::npos) continue;
    INFO(row.name);
    CHECK_NOTHROW(check(row));
    ++checked;
  }
  REQUIRE_MESSAGE(checked > 0, "GRADCAST_ROWS matches no row");
}

}  // namespace testing
