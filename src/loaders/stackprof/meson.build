loader_sources += files(
  'ember-marshal.c',
  'ember-ruby-json.c',
  'ember-ruby.c',
  'ember-stackprof-dump.c',
  'ember-stackprof-file.c',
  'ember-stackprof-loader.c',
  'ember-stackprof-runs.c',
  'ember-stackprof-summary.c',
)
