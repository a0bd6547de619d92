analysis_sources += files(
  'ember-awaited.c',
  'ember-change.c',
  'ember-column.c',
  'ember-comparison.c',
  'ember-culprits.c',
  'ember-lines.c',
  'ember-pairing.c',
  'ember-table-columns.c',
  'ember-table-sort.c',
  'ember-table.c',
  'ember-union.c',
)
