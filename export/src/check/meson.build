export_sources += []
