zlib = dependency('zlib')
external_deps += zlib

data_includes = include_directories('include', 'internal')
layers += static_library(
  'gradcast_data',
  files(
    'src/atomic_file.cpp',
    'src/idx.cpp',
    'src/loader.cpp',
  ),
  include_directories: data_includes,
  dependencies: [autograd, zlib],
)
data = declare_dependency(include_directories: data_includes, dependencies: autograd)

public_includes += include_directories('include')
install_subdir('include/gradcast', install_dir: get_option('includedir'))
