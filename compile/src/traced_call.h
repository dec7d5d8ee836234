#pragma once

#include <gradcast/function.h>

#include <array>

#include "autograd/trace.h"
#include "plan.h"

namespace gradcast::detail {

/// One trace of a function: its plan, the conditions under which that holds, and the slots that it assigns.
class TracedCall {
 public:
  TracedCall(const TensorFunction& function, std::span<const Tensor> inputs);

  bool applies_to(std::span<const Tensor> inputs) const;

  /// Slots and flags change only if the whole plan succeeds. With `profile`, the run is timed.
  void run(std::span<const Tensor> inputs, Tensors& outputs, std::string* profile);

 private:
  struct Argument {
    View view;
    bool requires_grad;
  };

  /// A new value goes into the spare memory, which then changes places with the slot's.
  struct Assignment {
    Tensor slot;
    int output = -1;  ///< None for a gradient that is cleared.
    Value spare{};
  };

  /// Tensors that have been returned, for use again once the caller has dropped them.
  struct Result {
    int output = -1;  ///< None for an undefined tensor.
    std::array<Tensor, 2> recent{};
  };

  Graph trace(const TensorFunction& function, std::span<const Tensor> inputs,
              std::vector<std::weak_ptr<const Node>>& nodes, std::vector<Device>& output_devices);
  Value fresh_value(int output) const;
  Tensor unused_tensor(Result& result) const;

  bool grad_enabled_;
  std::vector<Argument> arguments_;
  std::vector<Trace::Flag> flags_;
  std::vector<Assignment> assignments_;
  std::vector<Result> results_;
  std::vector<const Graph::Weight*> slots_read_;
  std::vector<std::shared_ptr<Storage>> held_inputs_;
  std::optional<Plan> plan_;
};

}  // namespace gradcast::detail
