export_sources += files(
  'comparison.cpp',
  'library.cpp',
  'live_model.cpp',
  'model_file.cpp',
  'session.cpp',
  'verify.cpp',
)
