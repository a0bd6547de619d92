ui_sources += files(
  'ember-application.c',
  'ember-command-line.c',
  'ember-leak-check.c',
  'ember-shortcuts.c',
)
