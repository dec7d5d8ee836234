sources = files(
  'layers_test.cpp',
  'model_test.cpp',
  'operators_test.cpp',
)
has_native_cases = false
