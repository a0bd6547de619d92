ui_sources += files(
  'ember-export-dialog.c',
  'ember-manual.c',
  'ember-summary-dialog.c',
)
