sources = files(
  'export_test.cpp',
)
has_native_cases = true
