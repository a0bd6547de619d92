loader_sources += files(
  'ember-trace-calls.c',
  'ember-trace-event-loader.c',
  'ember-trace-lanes.c',
  'ember-trace-log.c',
  'ember-trace-pairing.c',
  'ember-trace-parse.c',
  'ember-trace-parts.c',
  'ember-trace-samples.c',
  'ember-trace.c',
)
