workloads = declare_dependency(
  link_with: static_library('workloads', 'workloads.cpp', dependencies: gradcast_dep),
  include_directories: '.',
  dependencies: gradcast_dep,
)
