loader_sources += files('ember-speedscope-tables.c', 'ember-speedscope-loader.c')
