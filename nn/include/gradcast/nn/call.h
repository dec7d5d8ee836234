#pragma once

#include <gradcast/tensor.h>

#include <tuple>

// What happens around a module's `forward`.
namespace gradcast::nn {
class ModuleBase;
}

namespace gradcast::detail {

class CallObserver;

/// Shows one call to the thread's observer, if there is one.
class GC_API ObservedCall {
 public:
  explicit ObservedCall(const nn::ModuleBase& module);
  ~ObservedCall();
  ObservedCall(const ObservedCall&) = delete;
  ObservedCall& operator=(const ObservedCall&) = delete;

  /// Notes the tensors in `result`. A `forward` may return anything, so other things are passed over.
  template <class Result>
  void note([[maybe_unused]] const Result& result) {
    if (observer_ == nullptr) return;
    if constexpr (std::is_base_of_v<Tensor, Result>) {
      if (result.defined()) outputs_.push_back(result);
    } else if constexpr (requires { result.begin(); }) {
      for (const auto& item : result) note(item);
    } else if constexpr (requires { result.values, result.indices; }) {
      note(std::tie(result.values, result.indices));
    } else if constexpr (requires { std::tuple_size<Result>::value; }) {
      std::apply([&](const auto&... items) { (note(items), ...); }, result);
    }
  }

 private:
  CallObserver* observer_;
  std::vector<Tensor> outputs_;
};

template <class Net, class... Arguments>
decltype(auto) call_forward(Net& net, Arguments&&... arguments) {
  ObservedCall call(net);
  if constexpr (std::is_void_v<decltype(net.forward(std::forward<Arguments>(arguments)...))>) {
    net.forward(std::forward<Arguments>(arguments)...);
  } else {
    decltype(auto) result = net.forward(std::forward<Arguments>(arguments)...);
    call.note(result);
    return result;
  }
}

}  // namespace gradcast::detail
