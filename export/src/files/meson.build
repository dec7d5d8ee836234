export_deps += json
export_sources += files(
  'bundle.cpp',
  'bundle_folder.cpp',
  'data_layout.cpp',
  'elements.cpp',
  'float16.cpp',
  'manifest.cpp',
  'onnx_file.cpp',
  'protobuf_writer.cpp',
  'save.cpp',
  'utf8.cpp',
)
