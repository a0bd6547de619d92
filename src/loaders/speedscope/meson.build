loader_sources += files(
  'ember-speedscope-events.c',
  'ember-speedscope-loader.c',
  'ember-speedscope-namesakes.c',
  'ember-speedscope-tables.c',
)
