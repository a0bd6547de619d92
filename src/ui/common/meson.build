ui_sources += files(
  'ember-bar.c',
  'ember-chooser.c',
  'ember-menus.c',
  'ember-pane.c',
  'ember-settings.c',
)
