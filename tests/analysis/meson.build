aggregate_dep = declare_dependency(include_directories: aggregate_includes)

test_programs += {
  'answers': {'sources': files('test-answers.c')},
  'event-indexes': {'sources': files('test-event-indexes.c')},
  'labels': {
    'sources': files('ember-random-trace.c', 'ember-true-stacks.c', 'test-labels.c'),
    'dependencies': aggregate_dep,
  },
  'large': {'sources': files('test-large.c'), 'dependencies': aggregate_dep},
  'properties': {
    'sources': files('ember-random-trace.c', 'test-properties.c'),
    'dependencies': aggregate_dep,
  },
  'query': {'sources': files('test-query.c')},
  'rules': {'sources': files('test-rules.c')},
  'waits': {
    'sources': files('ember-random-schedule.c', 'ember-true-stacks.c', 'test-waits.c'),
    'dependencies': [aggregate_dep, perfetto_writer_dep],
  },
}
test_programs += {'estimate': {'sources': files('test-estimate.c')}}
