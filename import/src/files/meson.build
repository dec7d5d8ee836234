import_sources += files()
