json_glib_dep = dependency('json-glib-1.0')

test_env = environment({
  'G_DEBUG': 'gc-friendly,fatal-warnings',
  'G_SLICE': 'always-malloc',
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'GIO_USE_VFS': 'local',
  'GSETTINGS_BACKEND': 'memory',
  'LC_ALL': 'C.UTF-8',
})

# Each folder adds programs to this: name => {'sources': files, 'dependencies': [...], 'depends': targets, 'timeout': seconds}.
test_programs = {}

foreach folder : [
  'support',
  'base',
  'model',
  'io',
  'loaders',
  'analysis',
  'render',
  'session',
  'export',
  'cli',
  'recorder',
  'fuzz',
  'desktop',
  'po',
]
  subdir(folder)
endforeach

foreach name, program : test_programs
  test(
    name,
    executable('test-' + name, program['sources'], dependencies: [support_dep, program.get('dependencies', [])]),
    env: test_env,
    depends: [cli, program.get('depends', [])],
    protocol: 'tap',
    timeout: program.get('timeout', 120),
  )
endforeach

if get_option('window')
  subdir('ui')
endif
