ui_sources += files(
  'ember-baseline.c',
  'ember-opener.c',
  'ember-result.c',
  'ember-view-place.c',
  'ember-view-query.c',
  'ember-view-request.c',
  'ember-view-work.c',
  'ember-view.c',
  'ember-worker.c',
)
