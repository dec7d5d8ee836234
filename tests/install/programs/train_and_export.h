#pragma once

#include <gradcast/gradcast.h>

#include <stdexcept>
#include <string>

namespace gc = gradcast;

inline void expect(bool holds, const std::string& claim) {
  if (!holds) throw std::logic_error("expected that " + claim);
}

/// A user's class, with a base and members from the library.
struct Net : gc::nn::Module<Net> {
  gc::nn::Linear hidden{2, 16}, out{16, 1};
  GC_MEMBERS(hidden, out);

  gc::Tensor forward(const gc::Tensor& x) { return out(gc::tanh(hidden(x))); }
};

/// Learns XOR, writes xor.onnx and xor.json, and reads both back.
inline void train_and_export() {
  gc::manual_seed(1);
  Net net;
  gc::optim::Adam adam(net.parameters(), {.lr = 0.05});
  const gc::Tensor x = gc::tensor({0., 0., 0., 1., 1., 0., 1., 1.}, {4, 2}), y = gc::tensor({0., 1., 1., 0.}, {4, 1});
  for (int step = 0; step < 200; ++step) {
    adam.zero_grad();
    gc::mse_loss(net(x), y).backward();
    adam.step();
  }
  for (const char* file : {"xor.onnx", "xor.json"}) {
    gc::export_to_onnx(net, {x}, file);
    expect(gc::mse_loss(gc::load_model(file)(x), y).item<float>() < 1e-3F, std::string(file) + " has learnt XOR");
  }

  bool caught = false;
  try {
    gc::matmul(x, x);
  } catch (const gc::Error&) {
    caught = true;
  }
  expect(caught, "the library's error is a gc::Error here");
}
