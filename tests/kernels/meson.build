sources = files(
  'cpu_test.cpp',
)
has_native_cases = true
