perfetto_writer_dep = declare_dependency(
  link_with: static_library('ember-test-perfetto', 'ember-test-perfetto.c', dependencies: support_dep),
  include_directories: '.',
)

test_programs += {
  'perfetto': {'sources': files('test-perfetto.c'), 'dependencies': [perfetto_writer_dep, pack_dep]},
  'perfetto-events': {'sources': files('test-perfetto-events.c'), 'dependencies': perfetto_writer_dep},
  'perfetto-stacks': {'sources': files('test-perfetto-stacks.c'), 'dependencies': perfetto_writer_dep},
}
