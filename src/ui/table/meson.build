ui_sources += files(
  'ember-cell.c',
  'ember-column-choice.c',
  'ember-grid.c',
  'ember-lines-model.c',
  'ember-listing.c',
  'ember-table-pane.c',
)
