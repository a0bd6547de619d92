analysis_sources += files(
  'ember-call-details.c',
  'ember-joined-track.c',
  'ember-match-density.c',
  'ember-running-sum.c',
  'ember-stack-map.c',
  'ember-time-index-boxes.c',
  'ember-time-index-filter.c',
  'ember-time-index-running.c',
  'ember-time-index-search.c',
  'ember-time-index.c',
  'ember-track-time-index-jumps.c',
  'ember-track-time-index.c',
)
