#pragma once

#include <functional>

#include "shim/controls.h"
#include "testing.h"

namespace testing {

inline const Device gpu = cuda();

Tensors all_to(Device device, Tensors tensors);

/// For cases in the suite "shim". They fail with any other module.
shim::Controls& shim_controls();
shim::Counters cuda_calls_during(const std::function<void()>& work);

/// Runs the test case `name` in a new process, where alone this gives true.
bool is_in_new_process(const std::string& name);

}  // namespace testing

/// A case that starts with no CUDA module loaded. Its name has no comma or quote.
#define FRESH_CASE(name, ...) FRESH_CASE_AS(DOCTEST_ANONYMOUS(fresh_case), name, name __VA_ARGS__)
#define FRESH_CASE_AS(body, name, decorated)        \
  static void body();                               \
  TEST_CASE(decorated) {                            \
    if (::testing::is_in_new_process(name)) body(); \
  }                                                 \
  static void body()
