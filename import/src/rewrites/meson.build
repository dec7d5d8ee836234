import_sources += files('cutting.cpp', 'weights.cpp')
