# Only bench/run asks for these.
foreach name : ['ranges', 'waits']
  executable(
    'bench-' + name,
    'figures.c',
    'random-ranges.c',
    name + '.c',
    dependencies: [loaders_dep, analysis_dep],
    build_by_default: false,
  )
endforeach

executable('bench-lanes', 'figures.c', 'lanes.c', dependencies: render_dep, build_by_default: false)

xtst_dep = dependency('xtst', required: false, include_type: 'system')
if get_option('window') and xtst_dep.found()
  executable(
    'bench-window',
    'figures.c',
    'robot.c',
    'window.c',
    c_args: '-DBENCH_SCHEMAS_DIR="@0@"'.format(schemas_dir),
    dependencies: [
      ui_dep,
      xtst_dep,
      dependency('gtk4-x11', include_type: 'system'),
      dependency('x11', include_type: 'system'),
    ],
    link_depends: schemas,
    build_by_default: false,
  )
endif

if get_option('window')
  executable(
    'bench-first-graph',
    'first-graph.c',
    c_args: '-DBENCH_SCHEMAS_DIR="@0@"'.format(schemas_dir),
    dependencies: ui_dep,
    link_depends: schemas,
    build_by_default: false,
  )
  executable(
    'bench-empty-window',
    'empty-window.c',
    dependencies: dependency('libadwaita-1', include_type: 'system'),
    build_by_default: false,
  )
endif
