project(
  'gradcast',
  'cpp',
  version: '0.1.0',
  license: 'Apache-2.0',
  meson_version: '>=1.0',
  default_options: ['cpp_std=c++20', 'optimization=2', 'debug=false', 'default_library=static', 'warning_level=2'],
)

cpp = meson.get_compiler('cpp')
is_wasm = host_machine.system() == 'emscripten'
# Contraction would make results depend on the compiler; kernels ask for fused multiply-adds by name.
add_project_arguments('-ffp-contract=off', '-Werror=switch', language: 'cpp')

# What every program that uses gradcast needs under Emscripten.
exception_args = is_wasm ? ['-fwasm-exceptions'] : []
program_link_args = is_wasm ? exception_args + ['-sALLOW_MEMORY_GROWTH', '-sSTACK_SIZE=1MB'] : []
add_project_arguments(exception_args, language: 'cpp')

# Each layer sees only the headers of the layers that it names as dependencies, all of them above it here.
layers = []
public_includes = [include_directories('include')]
external_deps = []
subdir('kernels')
subdir('autograd')
subdir('compile')
subdir('nn')
subdir('data')
subdir('train')
subdir('onnx_proto')
subdir('export')
subdir('import')

layer_objects = []
foreach layer : layers
  layer_objects += layer.extract_all_objects(recursive: true)
endforeach
gradcast = library(
  'gradcast',
  cpu_variants,
  objects: layer_objects,
  include_directories: public_includes,
  dependencies: external_deps,
  install: true,
)
install_subdir('include/gradcast', install_dir: get_option('includedir'))

if has_cuda
  cuda_module = shared_library(
    'gradcast_cuda',
    cuda_host_sources,
    cuda_objects,
    shared_sources,
    cpp_args: version_arg,
    include_directories: [cuda_includes, cuda_header],
    dependencies: [cuda_deps, threads, cpp.find_library('dl', required: false), cpp.find_library('rt', required: false)],
    gnu_symbol_visibility: 'hidden',
    install: true,
  )
endif

gradcast_dep = declare_dependency(
  link_with: gradcast,
  include_directories: public_includes,
  compile_args: exception_args,
  link_args: program_link_args,
)
meson.override_dependency('gradcast', gradcast_dep)
import('pkgconfig').generate(
  gradcast,
  description: 'Trains small neural nets in C++ and exports them to ONNX',
  extra_cflags: exception_args,
  libraries: program_link_args,
)

if is_wasm
  subdir('wasm')
elif not meson.is_subproject()
  subdir('cli')
  # It is defined here so that it is build/gradcast.
  executable(
    'gradcast',
    tool_sources,
    link_with: tool_arguments,
    dependencies: [gradcast_dep, json],
    implicit_include_directories: false,
    install: true,
  )
endif
if get_option('examples')
  subdir('examples')
  subdir('bench')
endif
if get_option('tests').allowed() and not meson.is_subproject()
  if not get_option('examples')
    subdir('bench/nets')
  endif
  subdir('tests')
endif
