foreach name : ['cli-conduct', 'cli-doubt', 'cli-events', 'cli-gate', 'cli-reports']
  test_programs += {
    name: {'sources': files('test-' + name + '.c', 'ember-cli-test.c'), 'dependencies': [export_dep, json_glib_dep]},
  }
endforeach

test_programs += {'stackprof-reports': {'sources': files('test-stackprof-reports.c'), 'dependencies': export_dep}}
