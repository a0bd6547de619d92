# Each folder adds to these. A format's folder defines `const EmberLoader ember_FOLDER_loader`.
loader_sources = files('ember-discover.c', 'ember-foreign.c', 'ember-formats.c', 'ember-load.c')
loader_deps = [io_dep, model_dep]
loader_includes = ['.']

# Shared by several formats.
foreach folder : ['common', 'symbols', 'json', 'calls', 'kernel']
  subdir(folder)
  loader_includes += folder
endforeach

# In the order of detection: sure signs first, formats without a magic number last.
formats = [
  'uftrace',
  'ctf',
  'perfetto',
  'android',
  'simpleperf',
  'jfr',
  'sysprof',
  'erlang',
  'pstats',
  'stackprof',
  'systrace',
  'trace-event',
  'speedscope',
  'gecko',
  'cpuprofile',
  'perf',
  'callgrind',
  'stacks-text',
  'pprof',
  'folded',
]

loader_names = []
foreach folder : formats
  subdir(folder)
  loader_includes += folder
  loader_names += 'ember_@0@_loader'.format(folder.underscorify())
endforeach

declarations = ''
rows = ''
foreach name : loader_names
  declarations += 'extern const EmberLoader @0@;\n'.format(name)
  rows += '&@0@, '.format(name)
endforeach
configure_file(
  input: 'ember-loader-table.h.in',
  output: 'ember-loader-table.h',
  configuration: {'DECLARATIONS': declarations, 'ROWS': rows},
)

loaders_lib = static_library(
  'ember-loaders',
  loader_sources,
  include_directories: loader_includes,
  dependencies: loader_deps,
)

loaders_dep = declare_dependency(
  link_with: loaders_lib,
  include_directories: loader_includes,
  dependencies: [io_dep, model_dep],
)
