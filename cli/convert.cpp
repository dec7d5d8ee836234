#include "file_roles.h"
#include "model_files.h"

namespace gradcast::cli {

void convert(const ConvertArguments& arguments) {
  check_destination(arguments.save);
  const OnnxModel file = read_file(arguments.model);
  FileRoles(arguments.model, file).writes_model("OUT", arguments.save);
  if (!arguments.save.opset && !changes_graph(arguments.model)) return save(file, arguments.save);
  const Model model = load(file, arguments.model);
  save(exported(model, arguments.model.sizes, export_options(file, arguments.save)), arguments.save);
}

void optimize(const ConvertArguments& arguments) {
  check_destination(arguments.save);
  const OnnxModel file = read_file(arguments.model);
  FileRoles(arguments.model, file).writes_model("OUT", arguments.save);
  ExportOptions options = export_options(file, arguments.save);
  options.optimize = true;
  const OnnxModel optimized = exported(load(file, arguments.model), arguments.model.sizes, options);
  save(optimized, arguments.save);
  print_line(text(summarize(file).nodes.size(), " nodes before, ", summarize(optimized).nodes.size(), " after"));
}

}  // namespace gradcast::cli
