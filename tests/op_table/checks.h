#pragma once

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

inline detail::Graph traced(const OpCase& row, const TensorFunction& function, DType dtype) {
  ExportOptions options{.dynamic_batch = false};
  for (const Input& input : row.inputs) {
    const std::string& name = options.input_names.emplace_back(detail::message("x", options.input_names.size()));
    options.dynamic_axes[name] = dynamic_axes_of(input);
  }
  return detail::capture(
      {.samples = inputs_for(row, dtype), .function = detail::named_function(function), .training = true}, options);
}

template <class Check>
void for_each_row(const Check& check) {
  for (const OpCase& row : op_table()) {
    INFO(row.name);
    CHECK_NOTHROW(check(row));
  }
}

}  // namespace testing
