translation_sources += files(
  'arguments.cpp',
  'arithmetic.cpp',
  'bits.cpp',
  'elementwise.cpp',
  'indexing.cpp',
  'quantization.cpp',
  'reductions.cpp',
  'shapes.cpp',
  'slices.cpp',
  'sources.cpp',
  'registry.cpp',
  'rewritten.cpp',
)
subdir('layers')
