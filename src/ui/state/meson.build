ui_sources += files(
  'ember-opener.c',
  'ember-poll-monitor.c',
  'ember-view-changes.c',
  'ember-view-setters.c',
  'ember-view-work.c',
  'ember-view.c',
  'ember-worker.c',
)
