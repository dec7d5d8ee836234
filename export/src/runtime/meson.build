export_sources += files(
  'comparison.cpp',
  'library.cpp',
  'live_model.cpp',
  'model_file.cpp',
  'norm_rounding.cpp',
  'session.cpp',
  'verify.cpp',
)
