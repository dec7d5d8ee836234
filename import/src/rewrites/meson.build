translation_sources += files(
  'activation_pieces.cpp',
  'batch.cpp',
  'batch_rules.cpp',
  'batch_tracer.cpp',
  'cutting.cpp',
  'final_squeezes.cpp',
  'lookup.cpp',
  'norm_pieces.cpp',
  'pieces.cpp',
  'untie.cpp',
  'weights.cpp',
)
