sources = files(
  'compiled_graph_test.cpp',
  'passes_test.cpp',
  'random_graph.cpp',
  'random_graph_test.cpp',
  'random_steps.cpp',
)
has_native_cases = true
