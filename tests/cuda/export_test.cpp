#include <gradcast/export.h>
#include <gradcast/runner.h>

#include "devices.h"
#include "train/samples.h"
#include "workloads.h"

using namespace testing;

namespace {

/// `bytes_of(net, x)` is the same with both on the GPU as with both on the CPU, and leaves the net there.
void check_same_file(const std::function<std::string(const nn::Sequential&, const Tensor&)>& bytes_of) {
  const nn::Sequential net = sample_net();
  const Tensor x = sample_rows(5).input;
  const std::string expected = bytes_of(net, x);
  net.to(gpu);
  CHECK((bytes_of(net, x.to(gpu)) == expected));
  for (const auto& entry : net.state_dict()) CHECK_MESSAGE((entry.second.device() == gpu), entry.first);
}

}  // namespace

TEST_CASE("a module on the GPU exports the same bytes, from a sample on either device") {
  for (const bench::Workload& workload : bench::workloads()) {
    INFO(workload.name);
    nn::Sequential net;
    net.push_back(workload.model());
    const Tensor x = workload.batch().first.narrow(0, 0, 2);
    const std::string expected = to_onnx({net, {x}}).bytes();
    net.to(gpu);
    for (const Device device : {gpu, cpu()}) CHECK((to_onnx({net, {x.to(device)}}).bytes() == expected));
    for (const Tensor& parameter : net.parameters()) CHECK((parameter.device() == gpu));
  }
}

TEST_CASE("a live tensor on the GPU exports the same bytes") {
  check_same_file([](const nn::Sequential& net, const Tensor& x) {
    return to_onnx(net.in_eval_mode()(x.as_input("x") / 255 + arange(4, float32))).bytes();
  });
}

TEST_CASE("a move between the marked input and the output leaves no trace in the file") {
  check_same_file([](const nn::Sequential& net, const Tensor& x) {
    return to_onnx(tanh(net.in_eval_mode()(x.to(cpu()).as_input("x").to(x.device())).to(cpu()))).bytes();
  });
}

TEST_CASE("a training step on the GPU exports the same bytes") {
  check_same_file([](const nn::Sequential& net, const Tensor& x) {
    const optim::Adam adam(net.parameters());
    const auto loss = [&](const Tensor& input, const Tensor& target) { return cross_entropy(net(input), target); };
    return to_onnx(training_step(net, adam, loss, {x, x.narrow(1, 0, 3).argmax(1)})).bytes();
  });
}

TEST_CASE("a runner made from a model on the GPU computes on the caller's buffers") {
  const nn::Sequential net = sample_net().in_eval_mode();
  const Tensor x = sample_rows(5).input, expected = net(x);
  net.to(gpu);
  Runner runner(net, {{x.to(gpu)}});
  std::vector<float> input = x.to_vector<float>(), output(15);
  runner.run({input.data()}, {output.data()});
  CHECK_CLOSE(tensor(output, {5, 3}), expected);
  CHECK((net.parameters()[0].device() == gpu));
}
