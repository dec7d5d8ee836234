#include "allocations.h"

#include <pthread.h>

#include <cstddef>

static thread_local testing::Calls calls;

// The linker sends the program's calls here.
extern "C" {
void* __real_malloc(size_t bytes);
void* __real__Znwm(size_t bytes);
int __real_pthread_mutex_lock(pthread_mutex_t* mutex);

void* __wrap_malloc(size_t bytes) {
  ++calls.allocations;
  return __real_malloc(bytes);
}

void* __wrap__Znwm(size_t bytes) {
  ++calls.allocations;
  return __real__Znwm(bytes);
}

int __wrap_pthread_mutex_lock(pthread_mutex_t* mutex) {
  ++calls.locks;
  return __real_pthread_mutex_lock(mutex);
}
}

testing::Calls testing::calls_during(gradcast::detail::FunctionRef<void()> work) {
  calls = {};
  work();
  return calls;
}
