loader_sources += files(
  'ember-stacks-text-bpftrace.c',
  'ember-stacks-text-dtrace.c',
  'ember-stacks-text-frames.c',
  'ember-stacks-text-jstack.c',
  'ember-stacks-text-loader.c',
  'ember-stacks-text-memleak.c',
  'ember-stacks-text-sample.c',
  'ember-stacks-text-wakers.c',
  'ember-stacks-text.c',
)
