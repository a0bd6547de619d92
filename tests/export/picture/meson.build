test_programs += {'picture': {'sources': files('test-picture.c'), 'dependencies': export_dep}}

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
