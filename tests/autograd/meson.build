sources = files(
  'backward_test.cpp',
  'dim_test.cpp',
  'tensor_test.cpp',
)
has_native_cases = true
