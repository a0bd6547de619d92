loader_sources += files('ember-speedscope-outline.c', 'ember-speedscope-loader.c')
