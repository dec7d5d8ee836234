sources = files(
  'precision_test.cpp',
  'session_test.cpp',
  'verify_test.cpp',
)
has_native_cases = true
