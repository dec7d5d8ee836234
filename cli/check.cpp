#include <gradcast/export/check.h>

#include "model_files.h"

namespace gradcast::cli {

void check(const ModelArguments& arguments) {
  const OnnxModel file = read_file(arguments);
  const Model model = load(file, arguments);
  // What comes after a cut need not be standard.
  if (arguments.outputs.empty()) check_model(file);
  const Specs values = model.values(arguments.sizes);
  print_line(text(arguments.path, ": ok, ", values.size(), " values traced"));
}

}  // namespace gradcast::cli
