loader_sources += files(
  'ember-perf-event-name.c',
  'ember-perf-events.c',
  'ember-perf-flaws.c',
  'ember-perf-line.c',
  'ember-perf-loader.c',
  'ember-perf-part.c',
  'ember-perf-recording.c',
  'ember-perf-repair.c',
  'ember-perf-script.c',
  'ember-perf-stacks.c',
)
