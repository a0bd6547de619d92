test_programs += {
  'request': {'sources': files('test-request.c', '../export/ember-export-test.c'), 'dependencies': export_dep},
}
