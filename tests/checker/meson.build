sources = []
has_native_cases = false
