# The CUDA tests run the same optimizers.
optimizer_cases = static_library(
  'optimizer_cases',
  'optimizer_cases.cpp',
  cpp_args: test_args,
  include_directories: test_includes,
  dependencies: test_deps,
  override_options: test_options,
)
sources = files('clip_grad_test.cpp', 'float16_test.cpp', 'optimizer_test.cpp', 'problem.cpp', 'schedule_test.cpp')
cases = optimizer_cases
has_native_cases = false
