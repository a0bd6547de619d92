model_lib = static_library(
  'ember-model',
  'ember-builder-finish.c',
  'ember-builder-functions.c',
  'ember-builder-metrics.c',
  'ember-builder-sampling.c',
  'ember-builder-summary.c',
  'ember-builder-unfinished.c',
  'ember-builder.c',
  'ember-call-writer.c',
  'ember-track-builder.c',
  'ember-profile-derived.c',
  'ember-profile-join.c',
  'ember-profile.c',
  'ember-sample-writer.c',
  'ember-track.c',
  dependencies: base_dep,
)

model_dep = declare_dependency(link_with: model_lib, include_directories: '.', dependencies: base_dep)
