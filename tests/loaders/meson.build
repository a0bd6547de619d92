test_programs += {
  'load': {'sources': files('test-load.c'), 'dependencies': pack_dep},
  'containers': {'sources': files('test-containers.c'), 'dependencies': pack_dep},
}

foreach folder : ['json', 'symbols'] + formats
  subdir(folder)
endforeach
