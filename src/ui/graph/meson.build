ui_sources += files(
  'ember-flame-chart-find.c',
  'ember-flame-chart-hits.c',
  'ember-flame-chart-input.c',
  'ember-flame-chart-lanes.c',
  'ember-flame-chart.c',
  'ember-flame-graph-input.c',
  'ember-flame-graph.c',
  'ember-graph-pane.c',
  'ember-legend-view.c',
  'ember-plot-tooltip.c',
  'ember-plot.c',
  'ember-screen.c',
)
