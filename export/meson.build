export_includes = include_directories('include', 'internal')
export_deps = [nn, data, onnx_proto]
export_sources = files(
  'src/capture.cpp',
  'src/export.cpp',
  'src/gradients.cpp',
  'src/listing.cpp',
  'src/lower/elementwise.cpp',
  'src/lower/graph.cpp',
  'src/lower/index.cpp',
  'src/lower/layers.cpp',
  'src/lower/recurrent.cpp',
  'src/lower/reduce.cpp',
  'src/lower/registry.cpp',
  'src/lower/source.cpp',
  'src/lower/spectral.cpp',
  'src/lower/stand_in_types.cpp',
  'src/lower/view.cpp',
  'src/lower/window.cpp',
  'src/model_builder.cpp',
  'src/samples.cpp',
)
subdir('src/check')
subdir('src/files')
subdir('src/runtime')

layers += static_library(
  'gradcast_export',
  export_sources,
  cpp_args: '-DGC_VERSION="@0@"'.format(meson.project_version()),
  include_directories: export_includes,
  dependencies: export_deps,
)
export = declare_dependency(include_directories: export_includes, dependencies: [nn, data])
