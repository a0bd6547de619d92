session_deps = [loaders_dep, render_dep]

session_lib = static_library(
  'ember-session',
  'ember-arguments.c',
  'ember-baseline.c',
  'ember-document.c',
  'ember-last-view.c',
  'ember-listing.c',
  'ember-neighbors.c',
  'ember-option-table.c',
  'ember-option-value.c',
  'ember-options.c',
  'ember-overview.c',
  'overview/ember-overview-causes.c',
  'overview/ember-overview-changes.c',
  'overview/ember-overview-events.c',
  'overview/ember-overview-names.c',
  'overview/ember-overview-notable.c',
  'overview/ember-overview-outliers.c',
  'overview/ember-overview-recording.c',
  'overview/ember-overview-task.c',
  'ember-request.c',
  'ember-result.c',
  'ember-saved-view-expand.c',
  'ember-saved-view.c',
  dependencies: session_deps,
)

session_dep = declare_dependency(link_with: session_lib, include_directories: '.', dependencies: session_deps)
