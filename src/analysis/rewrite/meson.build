analysis_sources += files(
  'ember-follow-waits.c',
  'ember-keep-time.c',
  'ember-pair-map.c',
  'ember-rewrite.c',
  'ember-split.c',
  'ember-wait-budget.c',
  'ember-wait-chains.c',
  'ember-waker.c',
)
