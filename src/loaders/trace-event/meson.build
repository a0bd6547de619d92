loader_sources += files(
  'ember-trace-args.c',
  'ember-trace-event-loader.c',
  'ember-trace-fields.c',
  'ember-trace-losses.c',
  'ember-trace-markers.c',
  'ember-trace-parse.c',
  'ember-trace-parts.c',
  'ember-trace-samples.c',
  'ember-trace-system.c',
  'ember-trace.c',
)
