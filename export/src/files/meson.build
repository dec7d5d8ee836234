export_sources += files('elements.cpp', 'float16.cpp', 'protobuf_writer.cpp', 'save.cpp')
