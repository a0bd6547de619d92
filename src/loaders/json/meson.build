loader_sources += files('ember-json-detect.c', 'ember-json-document.c')
loader_deps += json_dep
