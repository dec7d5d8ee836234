#include <gradcast/autograd.h>

#include <cstdio>

#include "file_roles.h"
#include "model_files.h"
#include "table_notes.h"
#include "tensor_files.h"

namespace gradcast::cli {

void run(const RunArguments& arguments) {
  const OnnxModel file = read_file(arguments.model);
  const Model model = load(file, arguments.model);
  const std::vector<TensorArgument> destinations = parse_destinations(arguments.outputs, model.outputs());
  const CsvArguments csv = with_columns(arguments.csv, notes_in(file));
  const StateDict given = read_tensors(arguments.inputs, with_unused_inputs(model, file, arguments.model), csv);
  FileRoles roles(arguments.model, file);
  roles.reads("--input", arguments.inputs);
  for (const TensorArgument& destination : destinations) roles.writes("--output", destination.source);

  const NoGrad no_grad;
  StateDict inputs = inputs_for(model, given);
  for (auto& [name, input] : inputs) input = input.to(chosen_device(arguments.model));
  const StateDict results = model.run(inputs);
  NamedTensors in_order;
  for (const ValueSpec& output : model.outputs()) in_order.emplace_back(output.name, results.at(output.name).to(cpu()));
  if (!destinations.empty()) return write_tensors(destinations, in_order);
  for (const auto& [name, result] : in_order) {
    print_line(text(name, ": ", type_text(spec_of(name, result))));
    std::puts(to_string(result).c_str());
  }
}

}  // namespace gradcast::cli
