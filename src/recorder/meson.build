recorder_lib = static_library(
  'ember-recorder',
  'ember-recorder.c',
  c_args: [
    '-DEMBER_INSTALLED_RECORDER="@0@"'.format(get_option('prefix') / get_option('libexecdir') / 'emberline-recorder'),
    '-DEMBER_INSTALLED_WINDOW="@0@"'.format(get_option('prefix') / get_option('bindir') / 'emberline'),
  ],
  dependencies: io_dep,
)

recorder = executable(
  'emberline-recorder',
  'ember-data-writer.c',
  'ember-event-sampler.c',
  'ember-poll-sampler.c',
  'ember-polled-maps.c',
  'ember-polled-thread.c',
  'ember-proc.c',
  'ember-program.c',
  'ember-record-file.c',
  'ember-registers.c',
  'ember-rings.c',
  'ember-stack-copy.c',
  'ember-tracee.c',
  'ember-transfer.c',
  'main.c',
  '../loaders/perf/data/ember-perf-coverage.c',
  '../loaders/symbols/ember-build-id.c',
  include_directories: ['../loaders/perf/data', '../loaders/symbols'],
  link_with: recorder_lib,
  dependencies: io_dep,
  install: true,
  install_dir: get_option('libexecdir'),
)

# For those who run it. They also name `recorder` in link_depends, so that it is built with them.
recorder_dep = declare_dependency(link_with: recorder_lib, include_directories: '.')
