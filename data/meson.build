zlib = dependency('zlib')
json = dependency('nlohmann_json', include_type: 'system')
external_deps += zlib

data_includes = include_directories('include', 'internal')
layers += static_library(
  'gradcast_data',
  files(
    'src/atomic_file.cpp',
    'src/dataset.cpp',
    'src/idx.cpp',
    'src/input_file.cpp',
    'src/loader.cpp',
    'src/prefetcher.cpp',
    'src/safetensors.cpp',
    'src/safetensors_header.cpp',
    'src/stored_elements.cpp',
  ),
  include_directories: data_includes,
  dependencies: [autograd, json, threads, zlib],
)
data = declare_dependency(include_directories: data_includes, dependencies: autograd)

public_includes += include_directories('include')
install_subdir('include/gradcast', install_dir: get_option('includedir'))
