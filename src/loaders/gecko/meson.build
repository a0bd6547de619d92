loader_sources += files(
  'ember-gecko-document.c',
  'ember-gecko-frames.c',
  'ember-gecko-location.c',
  'ember-gecko-symbols.c',
  'ember-gecko-table.c',
  'ember-gecko-interval.c',
  'ember-gecko-loader.c',
)
