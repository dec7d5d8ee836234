#include "nn/call_observer.h"

namespace gradcast::detail {
namespace {
thread_local CallObserver* active_observer = nullptr;
}

CallObserver::CallObserver() : outer_(std::exchange(active_observer, this)) {}
CallObserver::~CallObserver() { active_observer = outer_; }

ObservedCall::ObservedCall(const nn::ModuleBase& module) : observer_(active_observer) {
  if (observer_ != nullptr) observer_->enter(module);
}

ObservedCall::~ObservedCall() {
  if (observer_ != nullptr) observer_->leave(outputs_);
}

}  // namespace gradcast::detail
