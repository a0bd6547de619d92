analysis_sources += files(
  'ember-idle-counts.c',
  'ember-idle.c',
  'ember-place.c',
  'ember-rules.c',
  'ember-traits.c',
  'ember-waiters.c',
)

analysis_sources += import('gnome').compile_resources(
  'ember-rules-resources',
  'rules.gresource.xml',
  source_dir: meson.project_source_root() / 'data' / 'rules',
  c_name: 'ember_rules',
)
