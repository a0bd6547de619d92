loader_sources += files('ember-cpuprofile-loader.c', 'ember-v8-pieces.c', 'ember-v8-profile.c', 'ember-v8-samples.c')
