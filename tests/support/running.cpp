#include "running.h"

#include "autograd/node.h"

namespace testing {

static void resize_to(Runner& runner, const std::vector<RunnerInput>& specs, const Tensors& inputs) {
  for (size_t i = 0; i < inputs.size(); ++i) {
    for (const DynamicAxis& axis : specs[i].dynamic) runner.resize(axis.name, inputs[i].size(axis.axis).value());
  }
}

Tensors run_on(Runner& runner, const std::vector<RunnerInput>& specs, const Tensors& inputs,
               const std::vector<DType>& types) {
  resize_to(runner, specs, inputs);
  Tensors elements, outputs;
  std::vector<const void*> sources;
  std::vector<void*> targets;
  for (const Tensor& input : inputs) sources.push_back(detail::view_of(elements.emplace_back(input.contiguous())).data);
  for (const DType dtype : types) {
    outputs.push_back(detail::uninitialized(dtype, runner.output_shape(outputs.size())));
    targets.push_back(detail::view_of(outputs.back()).data);
  }
  runner.run(sources, targets);
  return outputs;
}

bool check_runner(Runner& runner, const std::vector<RunnerInput>& specs, const OnnxRun& run, double tolerance) {
  std::vector<DType> types;
  for (const Tensor& output : run.outputs) types.push_back(output.dtype());
  Tensors found;
  try {
    if (run.fails) {
      resize_to(runner, specs, run.inputs);
      runner.output_shape(0);
      FAIL_CHECK("the program fails, but the runner takes these sizes");
      return false;
    }
    found = run_on(runner, specs, run.inputs, types);
  } catch (const Error& error) {
    const std::string complaint = error.what();
    const bool is_guarded = run.allows_guards && complaint.find("a guard needs") != std::string::npos;
    CHECK_MESSAGE((run.fails || is_guarded), complaint);
    return false;
  }
  for (size_t output = 0; output < found.size(); ++output) {
    CAPTURE(output);
    CHECK_CLOSE(found[output], run.outputs[output], tolerance);
  }
  return true;
}

}  // namespace testing
