#include "fiber.h"

#include <sys/mman.h>

#include <stdexcept>

#include "poison.h"

#ifdef __x86_64__
// swapcontext makes a system call, and a reduction switches millions of times.
extern "C" void shim_switch_stacks(void** save, void* load);
asm(R"(
  .pushsection .text
  .globl shim_switch_stacks
  .hidden shim_switch_stacks
  .type shim_switch_stacks, @function
shim_switch_stacks:
  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
  ret
  .popsection
)");
#endif

namespace shim {
namespace {

constexpr size_t guard_bytes = 64 << 10, stack_bytes = 256 << 10;

[[maybe_unused]] Fiber *leaving_fiber = nullptr, *entering_fiber = nullptr;

}  // namespace

Fiber::Fiber(void (*entry)()) : entry_(entry) {
  void* mapped = mmap(nullptr, guard_bytes + stack_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw std::runtime_error("the shim cannot allocate a stack");
  mapping_ = static_cast<char*>(mapped);
  mprotect(mapping_, guard_bytes, PROT_NONE);
  // Stacks that all end at the same offset would compete for the same lines of the cache.
  static size_t made = 0;
  char* bottom = mapping_ + guard_bytes;
  bottom_ = bottom;
  size_ = stack_bytes - made++ * 576 % (stack_bytes / 4);
#ifdef __x86_64__
  // Six registers, the address to return to, and a null one at which backtraces end.
  auto** frame = reinterpret_cast<void (**)()>(bottom + size_) - 8;
  frame[6] = start;
  stack_pointer_ = frame;
#else
  getcontext(&context_);
  context_.uc_stack = {.ss_sp = bottom, .ss_flags = 0, .ss_size = size_};
  makecontext(&context_, start, 0);
#endif
}

Fiber::~Fiber() {
  if (mapping_ == nullptr) return;
  ASAN_UNPOISON_MEMORY_REGION(bottom_, size_);
  munmap(mapping_, guard_bytes + stack_bytes);
}

void Fiber::start() {
  entering_fiber->arrive();
  entering_fiber->entry_();
}

void Fiber::arrive() {
#ifdef __SANITIZE_ADDRESS__
  __sanitizer_finish_switch_fiber(fake_stack_, &leaving_fiber->bottom_, &leaving_fiber->size_);
#endif
}

void Fiber::switch_to(Fiber& next) {
  leaving_fiber = this;
  entering_fiber = &next;
#ifdef __SANITIZE_ADDRESS__
  __sanitizer_start_switch_fiber(&fake_stack_, next.bottom_, next.size_);
#endif
#ifdef __x86_64__
  shim_switch_stacks(&stack_pointer_, next.stack_pointer_);
#else
  swapcontext(&context_, &next.context_);
#endif
  arrive();
}

}  // namespace shim
