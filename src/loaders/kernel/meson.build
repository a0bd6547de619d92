loader_sources += files(
  'ember-atrace-mark.c',
  'ember-atrace.c',
  'ember-ftrace-line.c',
  'ember-ftrace-text.c',
  'ember-kernel-log.c',
  'ember-kernel-replay.c',
  'ember-kernel-schedules.c',
  'ember-kernel.c',
  'ember-task-calls.c',
  'ember-task-states.c',
  'ember-tasks.c',
)
