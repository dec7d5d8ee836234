# The module again, from the same sources, on a CUDA that runs on the CPU.
shim = static_library(
  'shim',
  files(
    'calls.cpp',
    'copies.cpp',
    'cublas.cpp',
    'device_memory.cpp',
    'fiber.cpp',
    'graphs.cpp',
    'grid.cpp',
    'launch.cpp',
    'shared_memory.cpp',
    'streams.cpp',
  ),
  gnu_symbol_visibility: 'hidden',
  override_options: ['optimization=3'],
)

shim_kernels = []
foreach source : cuda_kernel_sources
  name = import('fs').name(source)
  shim_kernels += configure_file(input: 'kernel.cpp.in', output: name + '.cpp', configuration: {'name': name})
endforeach
shim_module = shared_library(
  'gradcast_cuda_shim',
  cuda_host_sources,
  shim_kernels,
  'nccl.cpp',
  shared_sources,
  cpp_args: [version_arg, '-Wno-unknown-pragmas'],
  include_directories: cuda_includes,
  link_with: shim,
  dependencies: [threads, dl],
  gnu_symbol_visibility: 'hidden',
  override_options: ['optimization=1'],
)
