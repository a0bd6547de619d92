ui_deps += dependency('gtksourceview-5', version: '>= 5.6', include_type: 'system')
ui_sources += files(
  'ember-annotation.c',
  'ember-awaited-section.c',
  'ember-call-section.c',
  'ember-callers-page.c',
  'ember-durations-page.c',
  'ember-overview-page.c',
  'ember-panel.c',
  'ember-heat-gutter.c',
  'ember-histogram.c',
  'ember-link-list.c',
  'ember-panel-page.c',
  'ember-source-page.c',
  'ember-subject.c',
)
