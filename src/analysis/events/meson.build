analysis_sources += files(
  'ember-counter-index.c',
  'ember-event-columns.c',
  'ember-event-list.c',
  'ember-event-rows.c',
  'ember-intervals.c',
  'ember-label-filter.c',
  'ember-label-keys.c',
  'ember-label-weights.c',
  'ember-marker-index.c',
  'ember-marker-time.c',
  'ember-owner.c',
)
