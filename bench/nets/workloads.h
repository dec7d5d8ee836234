#pragma once

#include <gradcast/nn/sequential.h>

#include <functional>

namespace bench {

/// One of the nets of workloads.py, with the same layers under the same names.
struct Workload {
  std::string name;
  std::function<gradcast::nn::AnyModule()> model;
  /// A random input and target.
  std::function<std::pair<gradcast::Tensor, gradcast::Tensor>()> batch;
};

const std::vector<Workload>& workloads();

gradcast::Tensor loss_of(const gradcast::Tensor& output, const gradcast::Tensor& target);

}  // namespace bench
