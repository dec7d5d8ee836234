#pragma once

#include <gradcast/nn/sequential.h>

#include <functional>

namespace bench {

/// One of the nets of workloads.py or held_out.py, with the same layers under the same names.
struct Workload {
  std::string name;
  std::function<gradcast::nn::AnyModule()> model;
  /// A random input and target.
  std::function<std::pair<gradcast::Tensor, gradcast::Tensor>()> batch;
};

const std::vector<Workload>& workloads();
const std::vector<Workload>& held_out();

/// Looks in both lists.
const Workload& find_workload(const std::string& name);

/// Makes normal inputs of this shape, and for each a class below `count`.
decltype(Workload::batch) classes(const gradcast::Shape& shape, int count);

gradcast::Tensor loss_of(const gradcast::Tensor& output, const gradcast::Tensor& target);

}  // namespace bench
