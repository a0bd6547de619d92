json_sources = files(
  'ember-json-flaw.c',
  'ember-json-hole.c',
  'ember-json-mend.c',
  'ember-json-mender-rules.c',
  'ember-json-mender.c',
  'ember-json-outline.c',
  'ember-json-resume.c',
  'ember-json-skip.c',
  'ember-json-token.c',
  'ember-json-writer.c',
  'ember-json.c',
)

json_lib = static_library('ember-json', json_sources, dependencies: io_dep)

json_dep = declare_dependency(link_with: json_lib, include_directories: '.', dependencies: io_dep)
