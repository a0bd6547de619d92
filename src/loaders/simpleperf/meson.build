loader_sources += files('ember-simpleperf-loader.c', 'ember-simpleperf-report.c', 'ember-simpleperf-tracks.c')
