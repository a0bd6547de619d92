analysis_sources += files(
  'ember-outline-boxes.c',
  'ember-outline-search.c',
  'ember-outline.c',
  'ember-strand.c',
)
