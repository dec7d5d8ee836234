export_deps += json
export_sources += files(
  'bundle.cpp',
  'bundle_folder.cpp',
  'data_files.cpp',
  'data_layout.cpp',
  'data_locations.cpp',
  'elements.cpp',
  'files_of_model.cpp',
  'float16.cpp',
  'manifest.cpp',
  'onnx_file.cpp',
  'protobuf_writer.cpp',
  'save.cpp',
  'utf8.cpp',
)
