backend_sources = files()
