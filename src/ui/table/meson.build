ui_sources += files(
  'ember-cell.c',
  'ember-column-choice.c',
  'ember-table-view.c',
  'ember-lines-model.c',
  'ember-table-pane.c',
)
