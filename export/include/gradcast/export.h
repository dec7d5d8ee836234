#pragma once

#include <gradcast/function.h>
#include <gradcast/nn/module.h>

#include <filesystem>

namespace gradcast {

struct ExportOptions {
  /// By default the names given to `as_input`, or "input" ("input_0", "input_1" and so on for several).
  std::vector<std::string> input_names{};
  /// By default "output", or "output_0", "output_1" and so on.
  std::vector<std::string> output_names{};
  /// More dynamic axes of a module's inputs, by input name.
  std::map<std::string, std::vector<DynamicAxis>> dynamic_axes{};
  /// Whether axis 0 of the first input, and whatever must equal it, can have any size.
  bool dynamic_batch = true;
};

namespace detail {

/// What to export: tensors that have been computed, or a function to trace on samples.
struct ExportSource {
  std::vector<Tensor> tensors;
  TensorFunction function{};
  NamedTensors slot_names{};
  bool training = false;  ///< Whether dropout and assignments are meant to be there.
};

NamedTensors slot_names(const nn::ModuleBase& module);

template <std::derived_from<nn::ModuleBase> Net>
ExportSource export_source(const Net& net, const std::vector<Tensor>& samples) {
  Net copy = net.in_eval_mode();
  return {samples, tensor_function(copy), slot_names(copy)};
}

std::filesystem::path export_file(const ExportSource& source, const std::filesystem::path& path,
                                  const ExportOptions& options);
std::string export_json(const ExportSource& source, const ExportOptions& options);

}  // namespace detail

/// Writes what computed `outputs` from the tensors marked by `as_input`. The extension, .onnx or .json, picks the
/// format. Returns the path.
std::filesystem::path export_to_onnx(const std::vector<Tensor>& outputs, const std::filesystem::path& path,
                                     const ExportOptions& options = {});
std::filesystem::path export_to_onnx(const Tensor& output, const std::filesystem::path& path,
                                     const ExportOptions& options = {});

/// Writes what `net` computes in eval mode. Only the samples' types and shapes matter, and `net` does not change.
template <std::derived_from<nn::ModuleBase> Net>
std::filesystem::path export_to_onnx(const Net& net, const std::vector<Tensor>& samples,
                                     const std::filesystem::path& path, const ExportOptions& options = {}) {
  return detail::export_file(detail::export_source(net, samples), path, options);
}

/// The same models as protobuf's canonical JSON. These touch no file.
std::string export_to_json(const std::vector<Tensor>& outputs, const ExportOptions& options = {});
std::string export_to_json(const Tensor& output, const ExportOptions& options = {});

template <std::derived_from<nn::ModuleBase> Net>
std::string export_to_json(const Net& net, const std::vector<Tensor>& samples, const ExportOptions& options = {}) {
  return detail::export_json(detail::export_source(net, samples), options);
}

}  // namespace gradcast
