loader_sources += files(
  'ember-gecko-counters.c',
  'ember-gecko-document.c',
  'ember-gecko-frames.c',
  'ember-gecko-location.c',
  'ember-gecko-markers.c',
  'ember-gecko-meta.c',
  'ember-gecko-payload.c',
  'ember-gecko-symbols.c',
  'ember-gecko-table-read.c',
  'ember-gecko-table.c',
  'ember-gecko-interval.c',
  'ember-gecko-loader.c',
)
