ui_sources += files(
  'ember-lane-image.c',
  'ember-timeline-actions.c',
  'ember-timeline-lanes.c',
  'ember-timeline-names.c',
  'ember-timeline-paint.c',
  'ember-timeline-pane.c',
  'ember-timeline-pointer.c',
  'ember-timeline.c',
)
