cli_sources += files('ember-cli-stackprof.c')

stackprof_reports_lib = static_library(
  'ember-stackprof-reports',
  'ember-ruby-format.c',
  'ember-ruby-write.c',
  'ember-stackprof-data.c',
  'ember-stackprof-graphs.c',
  'ember-stackprof-merge.c',
  'ember-stackprof-report.c',
  'ember-stackprof-stacks.c',
  'ember-stackprof-tables.c',
  dependencies: export_dep,
)

stackprof_reports_dep = declare_dependency(
  link_with: stackprof_reports_lib,
  include_directories: '.',
  dependencies: export_dep,
)
