// Trains one of the benchmark's nets on weights and batches from PyTorch, for judges/test_workloads.py to compare.
// Usage: train_workload NAME FOLDER
#include <gradcast/gradcast.h>

#include <cstdio>

#include "workloads.h"

namespace gc = gradcast;

static gc::nn::AnyModule model_without_dropout(const std::string& name) {
  gc::nn::AnyModule model = bench::find_workload(name).model();
  for (const auto& [path, module] : model->named_modules()) {
    if (dynamic_cast<const gc::nn::Dropout*>(module) != nullptr) module->eval();
  }
  return model;
}

int main(int argc, char** argv) try {
  if (argc != 3) throw gc::Error("usage: train_workload NAME FOLDER");
  const std::filesystem::path folder = argv[2];
  const gc::nn::AnyModule model = model_without_dropout(argv[1]);
  gc::load_weights(model, folder / "start.safetensors");
  const gc::StateDict batches = gc::data::read_safetensors(folder / "batches.safetensors").tensors;
  const gc::Tensor &inputs = batches.at("inputs"), &targets = batches.at("targets");

  const gc::optim::Adam adam(model->parameters(), {.lr = 1e-3});
  gc::StateDict results;
  std::vector<float> losses;
  for (int64_t step = 0; step < inputs.size(0).value(); ++step) {
    adam.zero_grad();
    const gc::Tensor loss = bench::loss_of(model(inputs[step]), targets[step]);
    loss.backward();
    losses.push_back(loss.item<float>());
    if (step == 0) {
      for (const auto& [path, parameter] : model->named_parameters()) results["gradient " + path] = parameter.grad();
    }
    adam.step();
  }

  const gc::nn::Sequential net(model);
  results["losses"] = gc::tensor(losses);
  results["output"] = net.in_eval_mode()(batches.at("unseen"));
  gc::data::write_safetensors(folder / "results.safetensors", {results});
  gc::save_weights(model, folder / "trained.safetensors");
  gc::ExportOptions options;
  if (batches.at("unseen").size(1) != inputs.size(2)) options.dynamic_axes["input"] = {{1, "length"}};
  gc::export_to_onnx(net, {inputs[0]}, folder / "trained.onnx", options);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
