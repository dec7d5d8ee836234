#pragma once

/// Marks what the shared library exports. Whatever is in a `detail` namespace only serves the headers, and may change.
#ifdef __GNUC__
#define GC_API __attribute__((visibility("default")))
#else
#define GC_API
#endif
