#include "workloads.h"

#include <gradcast/nn.h>
#include <gradcast/ops.h>

namespace bench {

using namespace gradcast;
using namespace gradcast::nn;

namespace {

template <class Activation = ReLU>
Sequential mlp(const std::vector<int>& widths) {
  Sequential layers;
  for (size_t i = 1; i < widths.size(); ++i) {
    if (i > 1) layers.push_back(Activation());
    layers.push_back(Linear(widths[i - 1], widths[i]));
  }
  return layers;
}

Sequential cnn() {
  return Sequential{Conv2d(1, 16, 3, {.padding = 1}),
                    BatchNorm2d(16),
                    ReLU(),
                    MaxPool2d(2),
                    Conv2d(16, 32, 3, {.padding = 1}),
                    BatchNorm2d(32),
                    ReLU(),
                    MaxPool2d(2),
                    Flatten(),
                    Linear(32L * 7 * 7, 128),
                    ReLU(),
                    Linear(128, 10)};
}

Sequential conv1d_net() {
  return Sequential{Conv1d(4, 32, 5, {.padding = 2}),
                    BatchNorm1d(32),
                    ReLU(),
                    Conv1d(32, 32, 5, {.stride = 2, .padding = 2}),
                    BatchNorm1d(32),
                    ReLU(),
                    Flatten(),
                    Dropout(0.1),
                    Linear(32L * 64, 6)};
}

auto classes(const Shape& shape, int count) {
  return [=] { return std::pair{randn(shape), randint(0, count, {shape[0]})}; };
}

}  // namespace

const std::vector<Workload>& workloads() {
  static const std::vector<Workload> all{
      {"tiny",
       [] {
         return mlp<Tanh>({16, 64, 64, 4});
       },
       [] {
         return std::pair{randn({32, 16}), randn({32, 4})};
       }},
      {"mlp",
       [] {
         return mlp({784, 256, 128, 10});
       },
       classes({128, 784}, 10)},
      {"conv1d", conv1d_net, classes({32, 4, 128}, 6)},
      {"cnn", cnn, classes({64, 1, 28, 28}, 10)},
  };
  return all;
}

Tensor loss_of(const Tensor& output, const Tensor& target) {
  if (is_floating_point(target.dtype())) return mse_loss(output, target);
  return cross_entropy(output.flatten(0, -2), target.flatten());
}

}  // namespace bench
