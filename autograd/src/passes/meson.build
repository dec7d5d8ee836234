pass_sources = files(
  'batch_norm.cpp',
  'common_subexpressions.cpp',
  'constants.cpp',
  'dead_nodes.cpp',
  'pipelines.cpp',
  'rewriting.cpp',
  'views.cpp',
)
