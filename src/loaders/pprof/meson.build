loader_sources += files(
  'ember-pprof-labels.c',
  'ember-pprof-loader.c',
  'ember-pprof-message.c',
  'ember-pprof-pruning.c',
  'ember-pprof-stacks.c',
)
