optim_sources = files(
  'adam.cpp',
  'adaptive.cpp',
  'clip_grad.cpp',
  'lookahead.cpp',
  'one_cycle.cpp',
  'optimizer.cpp',
  'plateau.cpp',
  'schedule.cpp',
  'sgd.cpp',
  'support.cpp',
)
