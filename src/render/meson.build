render_deps = [analysis_dep, dependency('pangocairo')]

render_lib = static_library(
  'ember-render',
  'ember-activity-strip.c',
  'ember-axis.c',
  'ember-cairo-canvas.c',
  'ember-chart-arrows.c',
  'ember-chart-calls.c',
  'ember-chart-states.c',
  'ember-chart.c',
  'ember-color.c',
  'ember-describe.c',
  'ember-flame-layout.c',
  'ember-flame.c',
  'ember-frame-colors.c',
  'ember-lane-activity.c',
  'ember-lane-counter.c',
  'ember-lane-markers.c',
  'ember-lane-text.c',
  'ember-lanes-arrange.c',
  'ember-lanes.c',
  'ember-legend.c',
  'ember-palette.c',
  'ember-tile.c',
  'ember-view-options.c',
  dependencies: render_deps,
)

render_dep = declare_dependency(link_with: render_lib, include_directories: '.', dependencies: render_deps)
