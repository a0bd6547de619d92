test_programs += {
  'answers': {'sources': files('test-answers.c')},
  'properties': {
    'sources': files('ember-random-trace.c', 'test-properties.c'),
    'dependencies': declare_dependency(include_directories: aggregate_includes),
  },
  'query': {'sources': files('test-query.c')},
  'rules': {'sources': files('test-rules.c')},
}
test_programs += {'estimate': {'sources': files('test-estimate.c')}}
