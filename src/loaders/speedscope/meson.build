loader_sources += files('ember-speedscope-tables.c', 'ember-speedscope-events.c', 'ember-speedscope-loader.c')
