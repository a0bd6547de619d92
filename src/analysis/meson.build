analysis_folders = [
  'query', # what is asked, and its units
  'rules', # what is known of libraries: whose code a frame is, and which waits are idle
  'events', # labels, markers, counters, flows and wakeups
  'rewrite', # the profiles that splitting by a label, following waits and keeping some time make
  'graph', # the call graph that answers it
  'table', # statistics by function, and comparisons
  'calls', # the single calls of a function
  'time', # what the timeline and the flame chart draw
]

# Each folder adds to this.
analysis_sources = []

# How rows are summed into a graph is private to this library and its tests.
aggregate_includes = include_directories('aggregate')

foreach folder : analysis_folders + 'aggregate'
  subdir(folder)
endforeach

analysis_lib = static_library(
  'ember-analysis',
  analysis_sources,
  include_directories: [analysis_folders, aggregate_includes],
  dependencies: model_dep,
)

analysis_dep = declare_dependency(
  link_with: analysis_lib,
  include_directories: analysis_folders,
  dependencies: model_dep,
)
