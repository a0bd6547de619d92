analysis_sources += files(
  'ember-call-walk.c',
  'ember-calls-compare.c',
  'ember-calls-labels.c',
  'ember-calls.c',
  'ember-distribution.c',
)
