executable('train_workload', 'train_workload.cpp', dependencies: workloads, override_options: test_options)
