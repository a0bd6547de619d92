test_programs += {
  'stackprof': {'sources': files('test-stackprof.c')},
  'stackprof-reports': {'sources': files('test-stackprof-reports.c'), 'dependencies': export_dep},
}
