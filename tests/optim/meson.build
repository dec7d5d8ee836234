sources = files(
  'clip_grad_test.cpp',
  'optimizer_cases.cpp',
  'optimizer_test.cpp',
  'problem.cpp',
  'schedule_test.cpp',
)
has_native_cases = false
