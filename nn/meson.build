nn_includes = include_directories('include', 'internal')
subdir('src/optim')
layers += static_library(
  'gradcast_nn',
  files(
    'src/call_observer.cpp',
    'src/conv.cpp',
    'src/linear.cpp',
    'src/loss.cpp',
    'src/module.cpp',
    'src/norm.cpp',
    'src/sequential.cpp',
  ),
  optim_sources,
  include_directories: nn_includes,
  dependencies: [autograd],
)
nn = declare_dependency(include_directories: nn_includes, dependencies: autograd)

public_includes += include_directories('include')
install_subdir('include/gradcast', install_dir: get_option('includedir'))
