json_lib = static_library('ember-json', 'ember-json-resume.c', 'ember-json-skip.c', 'ember-json-writer.c', 'ember-json.c', dependencies: io_dep)

json_dep = declare_dependency(link_with: json_lib, include_directories: '.', dependencies: io_dep)
