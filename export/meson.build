export_includes = include_directories('include', 'internal')
export_deps = [nn, data, onnx_proto]
export_sources = files(
  'src/capture.cpp',
  'src/export.cpp',
  'src/gradients.cpp',
  'src/listing.cpp',
  'src/samples.cpp',
)
subdir('src/check')
subdir('src/files')
subdir('src/lower')
subdir('src/runtime')

layers += static_library(
  'gradcast_export',
  export_sources,
  cpp_args: '-DGC_VERSION="@0@"'.format(meson.project_version()),
  include_directories: export_includes,
  dependencies: export_deps,
)
layers += static_library(
  'gradcast_lowering',
  files('src/model_builder.cpp'),
  lowering_sources,
  cpp_args: without_samples,
  include_directories: export_includes,
  dependencies: export_deps,
)
export = declare_dependency(include_directories: export_includes, dependencies: [nn, data])
