loader_sources += files('ember-pstats-loader.c', 'ember-python-marshal.c')
