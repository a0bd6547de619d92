ui_sources += files(
  'ember-cell-texts.c',
  'ember-column-choice.c',
  'ember-column-title.c',
  'ember-event-pane.c',
  'ember-event-view.c',
  'ember-table-layout.c',
  'ember-table-line.c',
  'ember-table-view-input.c',
  'ember-table-view.c',
  'ember-table-pane.c',
)
