loader_sources += files(
  'ember-folded-detect.c',
  'ember-folded-line.c',
  'ember-folded-loader.c',
  'ember-folded-rows.c',
  'ember-folded-stacks.c',
  'ember-folded-survey.c',
)
