sources = files(
  'layers_test.cpp',
  'model_test.cpp',
  'operators_test.cpp',
  'read_test.cpp',
  'read_untrusted_test.cpp',
  'rewrites_test.cpp',
)
has_native_cases = true
