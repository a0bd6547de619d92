loader_sources += files(
  'ember-trace-calls.c',
  'ember-trace-flows.c',
  'ember-trace-lanes.c',
  'ember-trace-log.c',
  'ember-trace-pairing.c',
  'ember-trace-threads.c',
)
