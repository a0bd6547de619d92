analysis_sources += files(
  'ember-time-index-boxes.c',
  'ember-time-index-search.c',
  'ember-time-index.c',
  'ember-track-time-index.c',
)
