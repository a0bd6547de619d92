ui_sources += files(
  'ember-bar.c',
  'ember-chooser.c',
  'ember-clipboard.c',
  'ember-controller.c',
  'ember-menus.c',
  'ember-paint.c',
  'ember-pane.c',
  'ember-plain.c',
  'ember-settings.c',
  'ember-stack.c',
)
