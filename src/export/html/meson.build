export_sources += files('ember-html-overview.c', 'ember-html-table.c', 'ember-html.c', 'ember-write-html.c')

export_sources += import('gnome').compile_resources('ember-html-resources', 'html.gresource.xml', c_name: 'ember_html')
