sources = files(
  'module_test.cpp',
)
has_native_cases = false
