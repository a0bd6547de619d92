foreach name : ['export-formats', 'export-tools', 'round-trip']
  test_programs += {name: {'sources': files('test-' + name + '.c', 'ember-export-test.c'), 'dependencies': export_dep}}
endforeach

subdir('picture')
subdir('html')
