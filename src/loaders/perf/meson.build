# What the two readers share.
loader_sources += files(
  'ember-perf-batch.c',
  'ember-perf-event-name.c',
  'ember-perf-events.c',
  'ember-perf-facts.c',
  'ember-perf-flaws.c',
  'ember-perf-loader.c',
  'ember-perf-recording.c',
  'ember-perf-schedule.c',
  'ember-perf-stack.c',
)

loader_sources += files(
  'data/ember-perf-chains.c',
  'data/ember-perf-coverage.c',
  'data/ember-perf-data.c',
  'data/ember-perf-features.c',
  'data/ember-perf-file.c',
  'data/ember-perf-kernel.c',
  'data/ember-perf-module-report.c',
  'data/ember-perf-modules.c',
  'data/ember-perf-passes.c',
  'data/ember-perf-places.c',
  'data/ember-perf-read-ahead.c',
  'data/ember-perf-replay.c',
  'data/ember-perf-sample.c',
  'data/ember-perf-scan.c',
  'data/ember-perf-stream.c',
  'data/ember-perf-tracing.c',
)

loader_sources += files(
  'text/ember-perf-fields.c',
  'text/ember-perf-line.c',
  'text/ember-perf-part.c',
  'text/ember-perf-script.c',
  'text/ember-perf-text-stacks.c',
  'text/ember-perf-text.c',
)

loader_includes += ['perf/data', 'perf/text']
loader_deps += dependency('libzstd')
