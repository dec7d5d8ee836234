import_includes = include_directories('include', 'internal')
import_sources = files('src/call.cpp', 'src/known_values.cpp', 'src/model.cpp', 'src/program.cpp', 'src/reexport.cpp')
import_sources += files('src/summary.cpp')
subdir('src/files')
subdir('src/operators')
subdir('src/rewrites')

layers += static_library(
  'gradcast_import',
  import_sources,
  include_directories: [import_includes, include_directories('src')],
  dependencies: [export, onnx_proto],
)
importer = declare_dependency(include_directories: import_includes, dependencies: export)
