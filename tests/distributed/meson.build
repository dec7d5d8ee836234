# pytest starts these under mpirun.
executable(
  'scenarios',
  files('behaviour.cpp', 'scenarios.cpp', 'training.cpp'),
  dependencies: [gradcast_dep, test_tools],
  override_options: test_options,
)
executable('own_mpi', 'own_mpi.cpp', dependencies: [gradcast_dep, mpi], override_options: test_options)
