session_deps = [json_dep, loaders_dep, render_dep]

session_lib = static_library(
  'ember-session',
  'ember-answer.c',
  'ember-document.c',
  'ember-option-value.c',
  'ember-request-options.c',
  'ember-request.c',
  'ember-rows.c',
  dependencies: session_deps,
)

session_dep = declare_dependency(link_with: session_lib, include_directories: '.', dependencies: session_deps)
