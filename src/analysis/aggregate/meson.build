analysis_sources += files(
  'ember-digest.c',
  'ember-filter.c',
  'ember-gather.c',
  'ember-gauge.c',
  'ember-index.c',
  'ember-ledger.c',
  'ember-scan.c',
  'ember-shape.c',
  'ember-tree.c',
)
