#include <gradcast/export/runtime.h>

#include <algorithm>

#include "autograd/value.h"
#include "comparison.h"
#include "export/lower.h"
#include "live_model.h"
#include "model_file.h"
#include "norm_rounding.h"

namespace gradcast {

using namespace detail;

namespace {

using Results = std::map<std::string, Tensor>;

/// The model under test, in memory or on disk.
struct ModelFile {
  std::function<OnnxSession(const SessionOptions&)> open;
  std::function<std::string()> bytes;
  std::filesystem::path folder{};
};

std::string at_sizes(const AxisSizes& sizes) {
  std::string text;
  for (const auto& [axis, size] : sizes) text += message(text.empty() ? " at " : ", ", axis, " = ", size);
  return text;
}

std::string exposed_name(ValueId value) { return message("verify:", value); }

/// Makes an output of each value that an op computes and another reads. Unread ones may have no form in ONNX.
Graph with_all_outputs(const LiveModel& live) {
  Graph graph = live.graph();
  std::vector<bool> is_read(graph.values.size());
  for (const ValueId output : std::exchange(graph.outputs, {})) is_read[output] = true;
  for (const Graph::Op& op : graph.ops) {
    for (const ValueId input : op.inputs) is_read[input] = true;
  }
  graph.output_names.clear();
  for (const Graph::Op& op : graph.ops) {
    for (const ValueId output : op.outputs) {
      if (!is_read[output] || live.is_random(output)) continue;
      graph.outputs.push_back(output);
      graph.output_names.push_back(exposed_name(output));
    }
  }
  return graph;
}

/// The op's inputs as ONNX Runtime had them. It returns only those that another op computed.
Tensors inputs_in_runtime(const Graph::Op& op, const Results& found, const Tensors& values) {
  Tensors inputs;
  for (const ValueId input : op.inputs) {
    const auto computed = found.find(exposed_name(input));
    inputs.push_back(computed == found.end() ? values[input].to(Device{}) : computed->second);
  }
  return inputs;
}

double default_tolerance(const Graph& graph, const ExportOptions& options) {
  const auto is_float16 = [](const ValueType& type) { return type.dtype == float16; };
  return options.float16_weights || std::any_of(graph.values.begin(), graph.values.end(), is_float16) ? 1e-2 : 1e-4;
}

class Verifier {
 public:
  Verifier(const Exportable& source, ModelFile file, const VerifyOptions& options)
      : source_(source),
        file_(std::move(file)),
        options_(options),
        live_(source_of(source), options.exported_with),
        comparison_(options.tolerance.value_or(default_tolerance(live_.graph(), options.exported_with))) {}

  VerifyReport verify() {
    const OnnxSession session = file_.open(options_.session);
    VerifyReport report;
    for (const LiveRun& run : live_.runs(options_.sizes)) {
      const std::string difference = output_difference(session, run);
      if (!difference.empty()) fail("verify: ", difference, ". ", cause(run));
      report.runs.push_back(run.sizes);
    }
    report.largest_error = comparison_.largest_error();
    for (size_t i = 0; i < graph().outputs.size(); ++i) {
      if (live_.is_random(graph().outputs[i])) report.random_outputs.push_back(graph().output_names[i]);
    }
    return report;
  }

 private:
  const Graph& graph() const { return live_.graph(); }

  Tensor as_in_file(const Tensor& tensor) const {
    return options_.exported_with.as_float32 && tensor.dtype() == float64 ? tensor.to(float32) : tensor;
  }

  Results inputs_of(const LiveRun& run) const {
    Results inputs;
    for (size_t i = 0; i < run.inputs.size(); ++i) inputs[graph().inputs[i].name] = run.inputs[i];
    return inputs;
  }

  std::string output_difference(const OnnxSession& session, const LiveRun& run) {
    Results inputs = inputs_of(run), found;
    for (auto& input : inputs) input.second = as_in_file(input.second);
    try {
      found = session.run(inputs);
    } catch (const Error& error) {
      fail("verify: the file fails", at_sizes(run.sizes), ": ", error.what());
    }
    for (size_t i = 0; i < run.outputs.size(); ++i) {
      const std::string& name = graph().output_names[i];
      if (!found.contains(name))
        fail("verify: the file has the outputs ", session.output_names(), ", expected ", graph().output_names);
      const Tensor expected = as_in_file(run.outputs[i]);
      const std::string difference = live_.is_random(graph().outputs[i])
                                         ? type_difference(found[name], expected)
                                         : comparison_.difference(found[name], expected);
      if (!difference.empty()) return message("in ONNX Runtime", at_sizes(run.sizes), ", '", name, "' ", difference);
    }
    return "";
  }

  // Follows the way from the program to the runtime: the trace, the file, the runtime's optimizer, its kernels.
  std::string cause(const LiveRun& run) try {
    const Tensors values = live_.values(run);
    for (size_t i = 0; i < run.outputs.size(); ++i) {
      const ValueId output = graph().outputs[i];
      if (!live_.is_random(output) && !comparison_.difference(values[output], run.outputs[i]).empty())
        return "The function computes something else when it is traced: it may depend on state that is not a tensor";
    }
    ExportOptions quiet = options_.exported_with;
    quiet.verbose = false;
    const std::string departure = onnx::first_departure(file_.bytes(), file_.folder, to_onnx(source_, quiet).bytes());
    if (!departure.empty()) return departure;
    if (options_.session.optimize && output_difference(file_.open(unoptimized()), run).empty())
      return "ONNX Runtime's graph optimizer makes the difference: there is none with {.session = {.optimize = false}}";
    return first_differing_op(run, values);
  } catch (const Error& error) {
    return message("No node can be named: ", error.what());
  }

  SessionOptions unoptimized() const {
    SessionOptions session = options_.session;
    session.optimize = false;
    return session;
  }

  std::string first_differing_op(const LiveRun& run, const Tensors& values) {
    const Graph exposed = with_all_outputs(live_);
    const auto model = std::make_shared<onnx::Model>(onnx::lower(exposed, options_.exported_with.opset));
    const Results found = OnnxSession(OnnxModel(model), unoptimized()).run(inputs_of(run));
    for (size_t i = 0; i < exposed.outputs.size(); ++i) {
      const std::string& name = exposed.output_names[i];
      const std::string difference = comparison_.difference(found.at(name), values[exposed.outputs[i]]);
      if (difference.empty()) continue;
      const auto& op = maker_of(exposed.outputs[i], exposed.ops);
      const auto& node = maker_of(name, model->nodes);
      const Tensors inputs = inputs_in_runtime(op, found, values);
      const std::string rounding = norm_rounding_cause(*model, op, inputs, found.at(name), comparison_);
      return message("The first node that differs is '", node.name, "' (", node.op_type, "), the end of the op ",
                     op.kind, op.scope.empty() ? "" : message(" in the module '", op.scope, "'"), ": its result ",
                     difference, rounding.empty() ? "" : ". ", rounding);
    }
    return "Every node of a plain export agrees, so optimize, float16_weights or as_float32 makes the difference";
  }

  template <class Value, class Step>
  static const Step& maker_of(const Value& value, const std::vector<Step>& steps) {
    return *std::find_if(steps.begin(), steps.end(), [&](const Step& step) {
      return std::find(step.outputs.begin(), step.outputs.end(), value) != step.outputs.end();
    });
  }

  const Exportable& source_;
  ModelFile file_;
  const VerifyOptions& options_;
  LiveModel live_;
  Comparison comparison_;
};

VerifyReport verify_file(const Exportable& source, ModelFile file, const VerifyOptions& options) {
  if (options.tolerance && !(*options.tolerance >= 0))
    fail("verify: found the tolerance ", *options.tolerance, ", expected 0 or more");
  return Verifier(source, std::move(file), options).verify();
}

}  // namespace

VerifyReport verify(const Exportable& source, const OnnxModel& model, const VerifyOptions& options) {
  const auto open = [&](const SessionOptions& session) { return OnnxSession(model, session); };
  return verify_file(source, {open, [&] { return model.bytes(); }}, options);
}

VerifyReport verify(const Exportable& source, const std::filesystem::path& path, const VerifyOptions& options) {
  const auto open = [&](const SessionOptions& session) { return OnnxSession(path, session); };
  return verify_file(source, {open, [&] { return onnx::read_model_bytes(path); }, path.parent_path()}, options);
}

}  // namespace gradcast
