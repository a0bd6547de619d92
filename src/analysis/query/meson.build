analysis_sources += files(
  'ember-origin.c',
  'ember-pattern.c',
  'ember-query-check.c',
  'ember-query-text.c',
  'ember-query-threads.c',
  'ember-query.c',
  'ember-units.c',
)
