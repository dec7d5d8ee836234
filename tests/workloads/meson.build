executable('train_workload', 'train_workload.cpp', dependencies: workloads, override_options: test_options)
executable('train_both_ways', 'train_both_ways.cpp', dependencies: workloads, override_options: test_options)
