pass_sources = []
