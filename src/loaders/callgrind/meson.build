loader_sources += files(
  'ember-callgrind-costs.c',
  'ember-callgrind-counts.c',
  'ember-callgrind-header.c',
  'ember-callgrind-loader.c',
)
