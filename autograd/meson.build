autograd_includes = include_directories('include', 'internal')
layers += static_library(
  'gradcast_autograd',
  files(
    'src/backward.cpp',
    'src/dim.cpp',
    'src/function.cpp',
    'src/graph.cpp',
    'src/node.cpp',
    'src/ops/binary.cpp',
    'src/ops/conv.cpp',
    'src/ops/index.cpp',
    'src/ops/logic.cpp',
    'src/ops/matrix.cpp',
    'src/ops/norm.cpp',
    'src/ops/pool.cpp',
    'src/ops/random.cpp',
    'src/ops/reduce.cpp',
    'src/ops/softmax.cpp',
    'src/ops/source.cpp',
    'src/ops/support.cpp',
    'src/ops/unary.cpp',
    'src/ops/update.cpp',
    'src/ops/view.cpp',
    'src/ops/window.cpp',
    'src/print.cpp',
    'src/run_op.cpp',
    'src/settle_sizes.cpp',
    'src/size_constraints.cpp',
    'src/size_expression.cpp',
    'src/slots.cpp',
    'src/tensor.cpp',
    'src/trace.cpp',
  ),
  include_directories: autograd_includes,
  dependencies: [kernels],
)
autograd = declare_dependency(include_directories: autograd_includes, dependencies: kernels)

public_includes += include_directories('include')
install_subdir('include/gradcast', install_dir: get_option('includedir'))
