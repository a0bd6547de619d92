ui_sources += files(
  'ember-lane-picture.c',
  'ember-match-density.c',
  'ember-timeline-actions.c',
  'ember-timeline-paint.c',
  'ember-timeline-pane.c',
  'ember-timeline-pointer.c',
  'ember-timeline.c',
)
