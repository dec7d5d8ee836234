sources = files(
  'checks.cpp',
  'elementwise_cases.cpp',
  'layer_cases.cpp',
  'op_table.cpp',
  'reduce_cases.cpp',
  'sequence_cases.cpp',
  'shape_cases.cpp',
  'type_checks.cpp',
)
has_native_cases = false

paths = configuration_data()
paths.set_quoted('OPS_PAGE', meson.project_source_root() / 'docs/ops.md')
configure_file(output: 'paths.h', configuration: paths)
