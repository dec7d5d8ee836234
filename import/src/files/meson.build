import_sources += files(
  'census.cpp',
  'external_data.cpp',
  'functions.cpp',
  'graph_reader.cpp',
  'json_parsing.cpp',
  'node_order.cpp',
  'node_reader.cpp',
  'parsing.cpp',
  'pytorch_notes.cpp',
  'read.cpp',
  'tensor_reader.cpp',
)
