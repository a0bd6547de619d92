cli_sources = files(
  'ember-cli-diff.c',
  'ember-cli-events.c',
  'ember-cli-export.c',
  'ember-cli-function.c',
  'ember-cli-info.c',
  'ember-cli-summary.c',
  'ember-cli-table.c',
  'ember-cli-tree.c',
  'ember-cli.c',
  'ember-completion.c',
  'ember-function-json.c',
  'ember-function-report.c',
  'ember-function-text.c',
  'ember-futile-options.c',
  'ember-gate.c',
  'ember-interrupt.c',
  'ember-near-names.c',
  'ember-progress.c',
  'ember-row-report.c',
  'ember-text-table.c',
  'main.c',
)

subdir('stackprof')

cli = executable(
  'emberline-cli',
  cli_sources,
  dependencies: [export_dep, recorder_dep, stackprof_reports_dep],
  link_depends: recorder,
  install: true,
)
