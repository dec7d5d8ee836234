#include <gradcast/autograd.h>
#include <gradcast/export/check.h>
#include <gradcast/ops/elementwise.h>
#include <gradcast/ops/reduce.h>

#include "model_files.h"

namespace gradcast::cli {

void check(const ModelArguments& arguments) {
  const OnnxModel file = read_file(arguments);
  const Model model = load(file, arguments);
  // What comes after a cut need not be standard. Infinities may be masks.
  if (arguments.outputs.empty()) check_model(file, {.check_finite = false});
  const NoGrad no_grad;
  for (const auto& [name, parameter] : model.named_parameters()) {
    if (any(isnan(parameter)).item<bool>()) fail("the parameter '", name, "' has NaNs");
  }
  const Specs values = model.values(arguments.sizes);
  print_line(text(arguments.path, ": ok, ", values.size(), " values traced"));
}

}  // namespace gradcast::cli
