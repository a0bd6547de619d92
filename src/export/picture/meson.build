export_sources += files(
  'ember-caption.c',
  'ember-text-flow.c',
  'ember-picture-layout.c',
  'ember-picture.c',
  'ember-svg-canvas.c',
  'ember-svg.c',
  'ember-trim.c',
)

export_sources += import('gnome').compile_resources(
  'ember-picture-resources',
  'picture.gresource.xml',
  c_name: 'ember_picture',
)

export_deps += [dependency('cairo-pdf'), dependency('cairo-png')]
