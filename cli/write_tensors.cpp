#include <gradcast/data/npy.h>
#include <gradcast/data/safetensors.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <set>

#include "tensor_files.h"

namespace gradcast::cli {
namespace {

namespace fs = std::filesystem;

std::string csv_name(const std::string& name, char separator) {
  if (name.find_first_of(std::string("\"\r\n") + separator) == name.npos) return name;
  std::string quoted = "\"";
  for (const char letter : name) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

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
    for (int64_t i = 0; i < columns; ++i)
      header.push_back(csv_name(columns == 1 ? name : text(name, '_', i), separator));
    lines.resize(rows);
    const DType dtype = tensor.dtype();
    (dtype == float64           ? append_cells<double>
     : is_floating_point(dtype) ? append_cells<float>
     : dtype == uint64          ? append_cells<uint64_t>
                                : append_cells<int64_t>)(tensor, separator, lines);
  }
  return text(joined(header, {&separator, 1}), '\n', joined(lines, "\n"), '\n');
}

void write_one(const fs::path& path, const TensorArgument& destination, const NamedTensors& tensors) {
  if (destination.format == Format::Safetensors)
    return data::write_safetensors(path, {{tensors.begin(), tensors.end()}});
  if (destination.format == Format::Npy) return data::write_npy(path, tensors.at(0).second);
  const std::string table = csv_text(tensors, destination.source.ends_with(".tsv") ? '\t' : ',');
  fs::create_directories(path.parent_path());
  std::ofstream file(path, std::ios::binary);
  if (!(file << table).flush()) fail("cannot write '", destination.source, "'");
}

/// Files that are written beside their targets, and take their places only when all of them are whole.
class StagedFiles {
 public:
  StagedFiles() = default;
  StagedFiles(const StagedFiles&) = delete;
  StagedFiles& operator=(const StagedFiles&) = delete;
  ~StagedFiles() {
    std::error_code ignored;
    for (const auto& [staged, target] : files_) fs::remove(staged, ignored);
  }

  fs::path path_for(const std::string& given) {
    const fs::path target = fs::weakly_canonical(fs::absolute(given));
    if (fs::exists(target) && !fs::is_regular_file(target)) fail("cannot write '", given, "': it is no regular file");
    const std::string name = text(".gradcast-", getpid(), '-', files_.size());
    return files_.emplace_back(target.parent_path() / name, target).first;
  }

  void commit() const {
    for (const auto& [staged, target] : files_) fs::rename(staged, target);
  }

 private:
  std::vector<std::pair<fs::path, fs::path>> files_;
};

}  // namespace

std::vector<TensorArgument> parse_destinations(const Names& arguments, const Specs& outputs) {
  std::vector<TensorArgument> destinations;
  std::set<std::string> paths;
  for (const std::string& given : arguments) {
    const TensorArgument& destination = destinations.emplace_back(parse_tensor_argument(given, outputs, "output"));
    if (destination.format == Format::Numbers)
      fail<UsageError>("cannot tell the format of '", destination.source, "': expected .safetensors, .npy or .csv");
    if (!paths.insert(destination.source).second) fail<UsageError>("--output names '", destination.source, "' twice");
    if (destination.format == Format::Npy && !destination.spec && outputs.size() != 1)
      fail("'", given, "' can hold one output: write NAME=", given, " for one of ", joined(names_of(outputs)));
  }
  return destinations;
}

void write_tensors(const std::vector<TensorArgument>& destinations, const NamedTensors& tensors) {
  StagedFiles files;
  for (const TensorArgument& destination : destinations) {
    NamedTensors chosen = tensors;
    if (destination.spec) std::erase_if(chosen, [&](const auto& item) { return item.first != destination.spec->name; });
    write_one(files.path_for(destination.source), destination, chosen);
  }
  files.commit();
}

}  // namespace gradcast::cli
