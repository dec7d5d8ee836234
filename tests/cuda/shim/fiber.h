#pragma once

#include <cstddef>

#ifndef __x86_64__
#include <ucontext.h>
#endif

namespace shim {

/// A stack, and the place on it where work goes on.
class Fiber {
 public:
  /// Stands for the stack of whichever thread switches away from it.
  Fiber() = default;
  /// `entry` must not return.
  explicit Fiber(void (*entry)());
  ~Fiber();
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;

  /// Call it on the running fiber. It returns when another switches back.
  void switch_to(Fiber& next);

 private:
  static void start();
  void arrive();

  void (*entry_)() = nullptr;
  char* mapping_ = nullptr;
#ifdef __x86_64__
  void* stack_pointer_ = nullptr;
#else
  ucontext_t context_{};
#endif
  // For AddressSanitizer.
  const void* bottom_ = nullptr;
  size_t size_ = 0;
  [[maybe_unused]] void* fake_stack_ = nullptr;
};

}  // namespace shim
