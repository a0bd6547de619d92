loader_sources += files('ember-systrace-loader.c')
