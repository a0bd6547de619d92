loader_sources += files(
  'ember-child.c',
  'ember-color-codes.c',
  'ember-damage.c',
  'ember-folder.c',
  'ember-mapping.c',
  'ember-marker-pairs.c',
  'ember-protobuf.c',
  'ember-skipped.c',
  'ember-stack-table.c',
  'ember-timing.c',
  'ember-wait-watch.c',
)
