loader_sources += files(
  'ember-android-blocks.c',
  'ember-android-decode.c',
  'ember-android-key.c',
  'ember-android-loader.c',
  'ember-android-records.c',
  'ember-android-trace.c',
)
