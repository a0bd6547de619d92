loader_sources += files(
  'ember-jfr-chunk.c',
  'ember-jfr-events.c',
  'ember-jfr-file.c',
  'ember-jfr-loader.c',
  'ember-jfr-metadata.c',
  'ember-jfr-names.c',
  'ember-jfr-pool.c',
  'ember-jfr-records.c',
  'ember-jfr-settings.c',
  'ember-jfr-tracks.c',
  'ember-jfr-values.c',
)
