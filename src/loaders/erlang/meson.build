loader_sources += files(
  'ember-erlang-dump.c',
  'ember-erlang-events.c',
  'ember-erlang-markers.c',
  'ember-erlang-names.c',
  'ember-erlang-print.c',
  'ember-erlang-records.c',
  'ember-erlang-stacks.c',
  'ember-erlang-term.c',
  'ember-erlang-loader.c',
)
loader_deps += dependency('zlib')
