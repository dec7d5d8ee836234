optim_sources = files(
  'adam.cpp',
  'optimizer.cpp',
  'sgd.cpp',
)
