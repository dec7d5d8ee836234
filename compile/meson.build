compile_includes = include_directories('include')
layers += static_library(
  'gradcast_compile',
  files(
    'src/devices.cpp',
    'src/dynamic_sizes.cpp',
    'src/fusion.cpp',
    'src/plan.cpp',
    'src/plan_cache.cpp',
    'src/plan_on_device.cpp',
    'src/prepare.cpp',
    'src/profile.cpp',
    'src/recordings.cpp',
    'src/runner.cpp',
    'src/traced_call.cpp',
  ),
  include_directories: compile_includes,
  dependencies: [autograd],
)
compile = declare_dependency(include_directories: compile_includes, dependencies: autograd)
