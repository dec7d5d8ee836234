#include <gradcast/data/npy.h>
#include <gradcast/data/output_file.h>
#include <gradcast/data/safetensors.h>

#include <algorithm>
#include <charconv>
#include <deque>
#include <map>

#include "tensor_files.h"

namespace gradcast::cli {
namespace {

/// Adds an equal share of the elements to each line, as the shortest text that reads back the same.
template <class Number>
void append_cells(const Tensor& tensor, char separator, Names& lines) {
  const std::vector<Number> numbers = tensor.to_vector<Number>();
  for (size_t i = 0; i < numbers.size(); ++i) {
    std::string& line = lines[i / (numbers.size() / lines.size())];
    if (!line.empty()) line += separator;
    char cell[32];
    line.append(cell, std::to_chars(cell, std::end(cell), numbers[i]).ptr);
  }
}

/// The tensors side by side, with a row for each position on their first axis.
std::string csv_text(const NamedTensors& tensors, char separator) {
  const auto rows_of = [](const Tensor& tensor) { return tensor.dim() == 0 ? 1 : tensor.size(0).value(); };
  Names header, lines;
  for (const auto& [name, tensor] : tensors) {
    const int64_t rows = rows_of(tensor);
    if (rows != rows_of(tensors[0].second)) {
      fail("cannot write one table: '", name, "' has ", rows, " rows and '", tensors[0].first, "' has ",
           rows_of(tensors[0].second), "; write NAME=FILE for each");
    }
    if (tensor.numel() == 0) fail("cannot write '", name, "' as a table: it is empty, with shape ", tensor.shape());
    const int64_t columns = tensor.numel().value() / rows;
    for (int64_t i = 0; i < columns; ++i) header.push_back(data::csv_field(columns == 1 ? name : text(name, '_', i)));
    lines.resize(rows);
    const DType dtype = tensor.dtype();
    (dtype == float64           ? append_cells<double>
     : is_floating_point(dtype) ? append_cells<float>
     : dtype == uint64          ? append_cells<uint64_t>
                                : append_cells<int64_t>)(tensor, separator, lines);
  }
  return text(joined(header, {&separator, 1}), '\n', joined(lines, "\n"), '\n');
}

std::string bytes_for(const TensorArgument& destination, NamedTensors tensors) {
  if (destination.spec) std::erase_if(tensors, [&](const auto& item) { return item.first != destination.spec->name; });
  if (destination.format == Format::Safetensors) return data::to_safetensors_bytes({{tensors.begin(), tensors.end()}});
  if (destination.format == Format::Npy) return data::to_npy_bytes(tensors.at(0).second);
  return csv_text(tensors, destination.source.ends_with(".tsv") ? '\t' : ',');
}

}  // namespace

std::vector<TensorArgument> parse_destinations(const Names& arguments, const Specs& outputs) {
  std::vector<TensorArgument> destinations;
  for (const std::string& given : arguments) {
    const TensorArgument& destination = destinations.emplace_back(parse_tensor_argument(given, outputs, "output"));
    if (destination.format == Format::Numbers)
      fail<UsageError>("cannot tell the format of '", destination.source, "': expected .safetensors, .npy or .csv");
    if (destination.format == Format::Npy && !destination.spec && outputs.size() != 1)
      fail("'", given, "' can hold one output: write NAME=", given, " for one of ", joined(names_of(outputs)));
  }
  return destinations;
}

void write_tensors(const std::vector<TensorArgument>& destinations, const NamedTensors& tensors) {
  // An open file is locked. Commands that open theirs in one order cannot wait for each other.
  std::map<std::filesystem::path, const TensorArgument*> in_order;
  for (const TensorArgument& destination : destinations)
    in_order[data::destination_of(destination.source)] = &destination;
  std::deque<data::OutputFile> files;
  for (const auto& [place, destination] : in_order) {
    const std::string bytes = bytes_for(*destination, tensors);
    files.emplace_back(destination->source).write(bytes);
  }
  for (data::OutputFile& file : files) file.commit();
}

}  // namespace gradcast::cli
