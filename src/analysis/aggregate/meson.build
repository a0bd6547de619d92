analysis_sources += files(
  'ember-block-summary.c',
  'ember-filter.c',
  'ember-aggregate.c',
  'ember-row-weigher.c',
  'ember-index.c',
  'ember-stats-by-stack.c',
  'ember-scan.c',
  'ember-build-tree.c',
  'ember-graph-builder.c',
  'ember-inserter.c',
  'ember-tree.c',
)
