glib_testing_dep = dependency('glib-testing-0', include_type: 'system')

ui_support_lib = static_library(
  'ember-ui-test',
  'ember-ui-test.c',
  'ember-window-test.c',
  dependencies: [support_dep, ui_dep.partial_dependency(includes: true), ui_deps, glib_testing_dep],
)

ui_support_dep = declare_dependency(
  link_with: ui_support_lib,
  include_directories: '.',
  compile_args: '-DEMBER_TEST_APP="@0@"'.format(app.full_path()),
  dependencies: [support_dep, ui_dep, glib_testing_dep, dependency('gtk4-x11', include_type: 'system')],
)

# The folders of the panes add to this, as to test_programs.
ui_test_programs = {
  'accessibility': {'sources': files('test-accessibility.c')},
  'agreement': {'sources': files('test-agreement.c')},
  'clipboard': {'sources': files('test-clipboard.c')},
  'endurance': {'sources': files('test-endurance.c'), 'timeout': 600},
  'events': {'sources': files('test-events.c')},
  'export-dialog': {'sources': files('test-export-dialog.c')},
  'files': {'sources': files('test-files.c')},
  'first-screen': {'sources': files('test-first-screen.c')},
  'launch': {'sources': files('test-launch.c')},
  'names': {'sources': files('test-names.c')},
  'record-dialog': {'sources': files('test-record-dialog.c')},
  'settings': {'sources': files('test-settings.c')},
  'view': {'sources': files('test-view.c')},
  'views': {'sources': files('test-views.c')},
  'wayland': {'sources': files('test-wayland.c'), 'wrappers': files('run-wayland')},
  'window': {'sources': files('test-window.c')},
}

foreach folder : ['graph', 'timeline', 'table', 'panel']
  subdir(folder)
endforeach

foreach name, program : ui_test_programs
  test(
    name,
    find_program('run-headless'),
    args: [
      program.get('wrappers', []),
      executable('test-' + name, program['sources'], dependencies: ui_support_dep),
    ],
    env: test_env,
    depends: [app, cli],
    protocol: 'tap',
    suite: 'ui',
    timeout: program.get('timeout', 240),
  )
endforeach
