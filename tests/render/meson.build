test_programs += {
  'render-axis': {'sources': files('test-axis.c'), 'dependencies': [render_dep]},
  'render-chart': {'sources': files('test-chart.c', 'ember-test-canvas.c'), 'dependencies': [render_dep]},
  'render-flame': {'sources': files('test-flame.c', 'ember-test-canvas.c'), 'dependencies': [render_dep]},
  'render-flame-layout': {'sources': files('test-flame-layout.c'), 'dependencies': [render_dep]},
  'render-palette': {'sources': files('test-palette.c'), 'dependencies': [render_dep]},
  'render-picture': {'sources': files('test-picture.c'), 'dependencies': [export_dep]},
}

node = find_program('node', required: false)
if node.found()
  test(
    'svg-script',
    node,
    args: [files('test-svg-script.js'), cli],
    env: {'LC_ALL': 'C.UTF-8', 'NODE_PATH': '/usr/share/nodejs'},
    protocol: 'tap',
    timeout: 120,
  )
endif
