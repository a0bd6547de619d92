ui_test_programs += {
  'flame-chart': {'sources': files('test-flame-chart.c')},
  'flame-graph': {'sources': files('test-flame-graph.c')},
}
