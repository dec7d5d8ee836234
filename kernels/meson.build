eigen = dependency('eigen3', version: '>=3.4', include_type: 'system')
threads = dependency('threads')

kernels_includes = include_directories('include', 'internal')
cpu_includes = include_directories('src', 'cpu')
subdir('cpu')

kernels_lib = static_library(
  'gradcast_kernels',
  files('src/dtype.cpp', 'src/layout.cpp', 'src/message.cpp', 'src/op_kind.cpp', 'src/view.cpp'),
  cpu_sources,
  cpp_args: cpu_args,
  include_directories: [kernels_includes, cpu_includes],
  dependencies: threads,
)
kernels = declare_dependency(include_directories: kernels_includes)

layers += kernels_lib
public_includes += include_directories('include')
external_deps += threads
install_subdir('include/gradcast', install_dir: get_option('includedir'))
