analysis_sources += files(
  'ember-follow-waits.c',
  'ember-keep-time.c',
  'ember-rewrite.c',
  'ember-split.c',
  'ember-wait-budget.c',
  'ember-waker.c',
)
