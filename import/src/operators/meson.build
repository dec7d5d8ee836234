import_sources += files(
  'elementwise.cpp',
  'layers.cpp',
  'registry.cpp',
)
