test_programs += {
  'perf': {'sources': files('test-perf.c')},
  'perf-data': {'sources': files('test-perf-data.c'), 'dependencies': dependency('libzstd')},
  'perf-tracepoints': {'sources': files('test-perf-tracepoints.c')},
  'perf-unwind': {'sources': files('test-perf-unwind.c')},
}
