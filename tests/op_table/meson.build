sources = files(
  'checks.cpp',
  'elementwise_cases.cpp',
  'layer_cases.cpp',
  'op_table.cpp',
  'reduce_cases.cpp',
  'sequence_cases.cpp',
  'shape_cases.cpp',
)
has_native_cases = false
