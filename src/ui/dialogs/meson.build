ui_sources += files(
  'ember-export-dialog.c',
  'ember-export-preview.c',
  'ember-export-task.c',
  'ember-manual.c',
  'ember-summary-dialog.c',
)
