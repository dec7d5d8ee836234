#pragma once

#include <gradcast/nn/module.h>
#include <gradcast/ops/activation.h>
#include <gradcast/ops/elementwise.h>
#include <gradcast/ops/random.h>
#include <gradcast/ops/reduce.h>

// Layers that have no parameters.
namespace gradcast::nn {

struct Identity : Module<Identity> {
  static Tensor forward(const Tensor& x) { return x; }
};

struct ReLU : Module<ReLU> {
  static Tensor forward(const Tensor& x) { return relu(x); }
};

struct Sigmoid : Module<Sigmoid> {
  static Tensor forward(const Tensor& x) { return sigmoid(x); }
};

struct Tanh : Module<Tanh> {
  static Tensor forward(const Tensor& x) { return tanh(x); }
};

struct Softmax : Module<Softmax> {
  explicit Softmax(int axis) : axis(axis) {}
  Tensor forward(const Tensor& x) const { return softmax(x, axis); }
  int axis;
};

struct LogSoftmax : Module<LogSoftmax> {
  explicit LogSoftmax(int axis) : axis(axis) {}
  Tensor forward(const Tensor& x) const { return log_softmax(x, axis); }
  int axis;
};

struct Flatten : Module<Flatten> {
  Flatten() = default;
  explicit Flatten(int start, int end = -1) : start(start), end(end) {}
  Tensor forward(const Tensor& x) const { return x.flatten(start, end); }
  int start = 1, end = -1;
};

struct Dropout : Module<Dropout> {
  Dropout() = default;
  explicit Dropout(double p) : p(p) {}
  Tensor forward(const Tensor& x) const { return dropout(x, p, is_training()); }
  double p = 0.5;
};

}  // namespace gradcast::nn
