#pragma once

#include <gradcast/function.h>

namespace gradcast {

/// Whether ops on this thread prepare for a backward pass.
GC_API bool is_grad_enabled();

/// Turns gradients on or off on this thread for as long as it lives.
class GC_API GradMode {
 public:
  explicit GradMode(bool enabled);
  ~GradMode();
  GradMode(const GradMode&) = delete;
  GradMode& operator=(const GradMode&) = delete;

 private:
  bool before_;
};

/// Turns gradients off on this thread for as long as it lives.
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
GC_API std::vector<Tensor> grad(const std::vector<Tensor>& outputs, const std::vector<Tensor>& inputs,
                                const GradOptions& options = {});
GC_API Tensor grad(const Tensor& output, const Tensor& input, const GradOptions& options = {});

/// Gives one gradient per input (undefined for none), from the inputs, the outputs and the outputs' gradients.
using GradientFunction = std::function<std::vector<Tensor>(
    const std::vector<Tensor>& inputs, const std::vector<Tensor>& outputs, const std::vector<Tensor>& grads)>;

/// `outputs`, which were computed from `inputs`, with `gradient` in place of the gradient of that computation. There
/// may be up to four outputs. `gradient` is traced here, so it must consist of ops; it then exports like any other.
GC_API std::vector<Tensor> custom_gradient(const std::vector<Tensor>& inputs, const std::vector<Tensor>& outputs,
                                           const GradientFunction& gradient);

/// The same for one input and one output, with `gradient(input, output, grad)`.
GC_API Tensor custom_gradient(const Tensor& input, const Tensor& output,
                              const std::function<Tensor(const Tensor&, const Tensor&, const Tensor&)>& gradient);

struct GradcheckOptions {
  double eps = 1e-6;
  double atol = 1e-5;
  double rtol = 1e-3;
};

namespace detail {
GC_API void check_gradients(const TensorFunction& function, const std::vector<Tensor>& inputs,
                            const GradcheckOptions& options);
}

/// Compares each derivative of `function` with finite differences, in float64, and throws at the first that differs.
template <class Function>
void gradcheck(Function function, const std::vector<Tensor>& inputs, const GradcheckOptions& options = {}) {
  detail::check_gradients(detail::tensor_function(function), inputs, options);
}

/// While it lives, the first op on this thread that makes a NaN is an error that names it. This is slow.
class GC_API DetectAnomaly {
 public:
  DetectAnomaly();
  ~DetectAnomaly();
  DetectAnomaly(const DetectAnomaly&) = delete;
  DetectAnomaly& operator=(const DetectAnomaly&) = delete;

 private:
  bool before_;
};

}  // namespace gradcast
