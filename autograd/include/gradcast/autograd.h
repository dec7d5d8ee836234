#pragma once

#include <gradcast/tensor.h>

namespace gradcast {

/// Whether ops on this thread prepare for a backward pass.
bool is_grad_enabled();

/// Turns gradients on or off on this thread for as long as it lives.
class GradMode {
 public:
  explicit GradMode(bool enabled);
  ~GradMode();
  GradMode(const GradMode&) = delete;
  GradMode& operator=(const GradMode&) = delete;

 private:
  bool before_;
};

class NoGrad : public GradMode {
 public:
  NoGrad() : GradMode(false) {}
};

struct GradOptions {
  std::vector<Tensor> grad_outputs{};  ///< The gradient flowing into each output; not needed for single elements.
  bool retain_graph = false;
  bool create_graph = false;  ///< Makes the results differentiable in turn, and retains the graph.
  bool allow_unused = false;  ///< Gives an undefined tensor, not an error, for an input that no output depends on.
};

/// The gradients of the outputs' sum with respect to `inputs`. No `.grad()` changes.
std::vector<Tensor> grad(const std::vector<Tensor>& outputs, const std::vector<Tensor>& inputs,
                         const GradOptions& options = {});
Tensor grad(const Tensor& output, const Tensor& input, const GradOptions& options = {});

}  // namespace gradcast
