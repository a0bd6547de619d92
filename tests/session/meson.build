test_programs += {
  'namesakes': {'sources': files('test-namesakes.c', '../export/ember-export-test.c'), 'dependencies': export_dep},
  'overview': {'sources': files('test-overview.c')},
  'overview-events': {'sources': files('test-overview-events.c')},
  'request': {'sources': files('test-request.c', '../export/ember-export-test.c'), 'dependencies': export_dep},
  'saved-view': {'sources': files('test-saved-view.c')},
}
