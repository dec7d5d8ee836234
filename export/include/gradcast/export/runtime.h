#pragma once

#include <gradcast/export/model.h>

// ONNX Runtime is opened when it is first needed. Nothing else in gradcast depends on it.
namespace gradcast {

enum class Provider { Cpu, Cuda };

struct SessionOptions {
  Provider provider = Provider::Cpu;
  int device = 0;        ///< The GPU's number.
  int threads = 0;       ///< For one operator; with 0, ONNX Runtime chooses.
  bool optimize = true;  ///< Whether ONNX Runtime rewrites the graph before running it.
  /// ONNX Runtime's shared library. By default the one that GRADCAST_ONNXRUNTIME names, or else the loader's.
  std::filesystem::path library{};
};

/// A handle to a model loaded into ONNX Runtime. Several threads may run it at once.
class GC_API OnnxSession {
 public:
  /// An .onnx file, with or without external data, or a .json file.
  explicit OnnxSession(const std::filesystem::path& path, const SessionOptions& options = {});
  explicit OnnxSession(const OnnxModel& model, const SessionOptions& options = {});
  static OnnxSession from_bytes(std::string_view bytes, const SessionOptions& options = {});

  /// The inputs that every run needs, in the model's order.
  const std::vector<std::string>& input_names() const;
  /// The inputs that have a default.
  const std::vector<std::string>& optional_input_names() const;
  const std::vector<std::string>& output_names() const;

  /// All the outputs, by name. Tensors go in and come out in host memory, without history.
  std::map<std::string, Tensor> run(const std::map<std::string, Tensor>& inputs) const;

 private:
  struct GC_INTERNAL State;
  explicit OnnxSession(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

struct VerifyOptions {
  ExportOptions exported_with{};  ///< The options that the file was written with.
  /// An element may be off by this times (1 + its size). By default 1e-4, or 1e-2 with float16 weights or values.
  std::optional<double> tolerance{};
  /// For the second run. An axis that is not listed gets a size near the sample's that the model accepts.
  AxisSizes sizes{};
  SessionOptions session{};
};

struct VerifyReport {
  std::vector<AxisSizes> runs;  ///< Two, or one where no axis is dynamic.
  double largest_error = 0;     ///< On the scale of `tolerance`.
  /// These depend on random draws, so only their types and shapes were compared.
  std::vector<std::string> random_outputs;
};

/// Compares the model in ONNX Runtime with `source` as it is now, at the samples' sizes and at others. A difference is
/// an error that names the output, and the first weight or node that differs. `source` and the generators do not
/// change.
GC_API VerifyReport verify(const Exportable& source, const OnnxModel& model, const VerifyOptions& options = {});
GC_API VerifyReport verify(const Exportable& source, const std::filesystem::path& path,
                           const VerifyOptions& options = {});

}  // namespace gradcast
