#include <gradcast/export.h>

#include "data/atomic_file.h"
#include "export/capture.h"
#include "export/lower.h"

namespace gradcast {
namespace detail {
namespace {

onnx::Model to_model(const ExportSource& source, const ExportOptions& options) {
  const Graph graph = capture(source, options);
  return onnx::lower(graph, {.output_names = names_or_default(options.output_names, graph.outputs.size(), "output"),
                             .slot_names = source.slot_names});
}

}  // namespace

NamedTensors slot_names(const nn::ModuleBase& module) {
  NamedTensors slots = module.named_parameters();
  for (const auto& buffer : module.named_buffers()) slots.push_back(buffer);
  return slots;
}

std::filesystem::path export_file(const ExportSource& source, const std::filesystem::path& path,
                                  const ExportOptions& options) {
  const bool json = path.extension() == ".json";
  if (!json && path.extension() != ".onnx")
    fail("export: cannot tell the format of '", path.string(), "': expected the extension .onnx or .json");
  const onnx::Model model = to_model(source, options);
  write_file(path, json ? onnx::to_json(model) : onnx::to_protobuf(model));
  return path;
}

std::string export_json(const ExportSource& source, const ExportOptions& options) {
  return onnx::to_json(to_model(source, options));
}

}  // namespace detail

std::filesystem::path export_to_onnx(const std::vector<Tensor>& outputs, const std::filesystem::path& path,
                                     const ExportOptions& options) {
  return detail::export_file({outputs}, path, options);
}

std::filesystem::path export_to_onnx(const Tensor& output, const std::filesystem::path& path,
                                     const ExportOptions& options) {
  return export_to_onnx(std::vector{output}, path, options);
}

std::string export_to_json(const std::vector<Tensor>& outputs, const ExportOptions& options) {
  return detail::export_json({outputs}, options);
}
std::string export_to_json(const Tensor& output, const ExportOptions& options) {
  return export_to_json(std::vector{output}, options);
}

}  // namespace gradcast
