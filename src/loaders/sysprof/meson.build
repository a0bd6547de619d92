loader_sources += files(
  'ember-sysprof-capture.c',
  'ember-sysprof-events.c',
  'ember-sysprof-loader.c',
  'ember-sysprof-names.c',
)
