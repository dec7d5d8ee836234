sources = files(
  'expression_test.cpp',
  'guard_test.cpp',
  'imported_sizes_test.cpp',
  'random_program.cpp',
  'random_program_test.cpp',
)
has_native_cases = false
