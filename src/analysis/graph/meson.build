analysis_sources += files(
  'ember-analyzer.c',
  'ember-callgraph-invert.c',
  'ember-callgraph.c',
  'ember-call-net.c',
  'ember-edges.c',
  'ember-estimate.c',
  'ember-node-stats-calls.c',
  'ember-node-stats.c',
  'ember-reversed-paths.c',
  'ember-search.c',
  'ember-stack-stats.c',
  'ember-waiting.c',
)
