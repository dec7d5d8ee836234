export_sources += files('protobuf_writer.cpp', 'save.cpp')
