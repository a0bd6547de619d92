test_programs += {
  'render-axis': {'sources': files('test-axis.c'), 'dependencies': [render_dep]},
  'render-chart': {'sources': files('test-chart.c', 'ember-test-canvas.c'), 'dependencies': [render_dep]},
  'render-comparison': {
    'sources': files('test-comparison.c', 'ember-test-canvas.c', 'ember-test-contrast.c'),
    'dependencies': [render_dep],
  },
  'render-flame': {'sources': files('test-flame.c', 'ember-test-canvas.c'), 'dependencies': [render_dep]},
  'render-flame-layout': {'sources': files('test-flame-layout.c'), 'dependencies': [render_dep]},
  'render-lanes': {'sources': files('test-lanes.c', 'ember-test-canvas.c'), 'dependencies': [render_dep]},
  'render-palette': {'sources': files('test-palette.c', 'ember-test-contrast.c'), 'dependencies': [render_dep]},
}
