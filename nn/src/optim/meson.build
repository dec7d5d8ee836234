optim_sources = files(
  'adam.cpp',
  'adaptive.cpp',
  'clip_grad.cpp',
  'lbfgs.cpp',
  'line_search.cpp',
  'lookahead.cpp',
  'one_cycle.cpp',
  'optimizer.cpp',
  'plateau.cpp',
  'schedule.cpp',
  'sgd.cpp',
  'support.cpp',
)
