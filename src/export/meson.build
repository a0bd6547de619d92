export_sources = files(
  'ember-command.c',
  'ember-event-rows-writer.c',
  'ember-export.c',
  'ember-rows.c',
  'ember-file-summary.c',
  'ember-labeled-stacks.c',
  'ember-trace-calls-writer.c',
  'ember-trace-cursor.c',
  'ember-trace-fields-writer.c',
  'ember-trace-markers-writer.c',
  'ember-write-callgrind.c',
  'ember-write-folded.c',
  'ember-write-graphviz.c',
  'ember-write-picture.c',
  'ember-write-pprof.c',
  'ember-write-speedscope.c',
  'ember-write-trace-event.c',
)
export_deps = [session_dep, json_dep]
export_includes = ['.', 'picture']

subdir('html')
subdir('picture')

export_lib = static_library(
  'ember-export',
  export_sources,
  include_directories: [export_includes, aggregate_includes],
  dependencies: export_deps,
)

export_dep = declare_dependency(link_with: export_lib, include_directories: export_includes, dependencies: export_deps)
