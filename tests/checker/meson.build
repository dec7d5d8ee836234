sources = files(
  'check_test.cpp',
  'mutants.cpp',
)
has_native_cases = true
