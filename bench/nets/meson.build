workloads = declare_dependency(
  link_with: static_library('workloads', 'held_out.cpp', 'workloads.cpp', dependencies: gradcast_dep),
  include_directories: '.',
  dependencies: gradcast_dep,
)
