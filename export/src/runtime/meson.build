export_sources += files(
  'comparison.cpp',
  'library.cpp',
  'live_model.cpp',
  'model_file.cpp',
  'session.cpp',
  'verify.cpp',
)

# Part of the C library from glibc 2.34.
dl = cpp.find_library('dl', required: false)
export_deps += dl
external_deps += dl
