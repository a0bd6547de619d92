gnome = import('gnome')

toolkit_dep = declare_dependency(
  compile_args: [
    '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
    '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
    '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
    '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
  ],
  dependencies: [
    dependency('gtk4', version: '>= 4.8', include_type: 'system'),
    dependency('libadwaita-1', version: '>= 1.2', include_type: 'system'),
  ],
)

# Each folder adds its own to these.
ui_deps = [toolkit_dep, export_dep]
ui_sources = []

ui_folders = [
  'state', # what a window shows, and the threads that work it out; no widgets
  'common', # what the panes share
  'timeline',
  'graph',
  'table',
  'panel',
  'dialogs',
  'record',
  'window', # the frame around the panes, and all its actions
  'app',
]
foreach folder : ui_folders
  subdir(folder)
endforeach

ui_sources += gnome.compile_resources(
  'ember-resources',
  'emberline.gresource.xml',
  source_dir: ui_folders,
  c_name: 'ember',
)

ui_lib = static_library('ember-ui', ui_sources, include_directories: ui_folders, dependencies: ui_deps)

# Linked whole, because resources register themselves and nothing refers to them.
ui_dep = declare_dependency(link_whole: ui_lib, include_directories: ui_folders, dependencies: ui_deps)

schemas = gnome.compile_schemas(build_by_default: true, depend_files: app_id + '.gschema.xml')
schemas_dir = meson.current_build_dir()
install_data(app_id + '.gschema.xml', install_dir: get_option('datadir') / 'glib-2.0' / 'schemas')
gnome.post_install(glib_compile_schemas: true)

# The program finds these here while it runs from the build folder.
app_data = files(
  '../../data/sample/shop.c',
  '../../data/sample/shop.tar.xz',
  '../../docs/recording.md',
  '../../docs/window.md',
)
beside_app = [recorder, schemas]
foreach file : app_data
  beside_app += fs.copyfile(file)
endforeach

app = executable('emberline', 'main.c', dependencies: ui_dep, link_depends: beside_app, install: true)
