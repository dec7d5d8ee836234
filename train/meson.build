train_includes = include_directories('include')
layers += static_library(
  'gradcast_train',
  files(
    'src/progress.cpp',
  ),
  include_directories: train_includes,
  dependencies: [nn, data],
)
train = declare_dependency(include_directories: train_includes, dependencies: [nn, data])

public_includes += include_directories('include')
install_subdir('include/gradcast', install_dir: get_option('includedir'))
