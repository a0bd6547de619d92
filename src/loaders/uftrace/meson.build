loader_sources += files(
  'ember-uftrace-arguments.c',
  'ember-uftrace-calls.c',
  'ember-uftrace-info.c',
  'ember-uftrace-modules.c',
  'ember-uftrace-names.c',
  'ember-uftrace-schedule.c',
  'ember-uftrace-tasks.c',
  'ember-uftrace-values.c',
  'ember-uftrace-loader.c',
)
