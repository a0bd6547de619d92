project(
  'emberline',
  'c',
  version: '0.1.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=gnu17', 'warning_level=2', 'buildtype=debugoptimized'],
)

app_id = 'org.emberline.Emberline'
cc = meson.get_compiler('c')
fs = import('fs')
i18n = import('i18n')

if cc.sizeof('void *') < 8
  error('Emberline needs a 64-bit target: its statistics use 128-bit integers')
endif

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  get_option('b_sanitize') != 'none' ? '-DEMBER_SANITIZED' : [],
  cc.get_supported_arguments(
    '-ffp-contract=off',
    '-Wformat=2',
    '-Wimplicit-fallthrough',
    '-Wlogical-op',
    '-Wmissing-declarations',
    '-Wmissing-prototypes',
    '-Wpointer-arith',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
    '-Wno-missing-field-initializers',
    '-Wno-unused-parameter',
  ),
  language: 'c',
)

babeltrace_dep = dependency('babeltrace2')

config = configuration_data()
config.set_quoted('EMBER_APP_ID', app_id)
config.set_quoted('EMBER_VERSION', meson.project_version())
config.set_quoted('EMBER_DATADIR', get_option('prefix') / get_option('datadir'))
config.set_quoted('EMBER_LOCALEDIR', get_option('prefix') / get_option('localedir'))
config.set_quoted('GETTEXT_PACKAGE', meson.project_name())
config.set10('EMBER_READS_CTF_2', babeltrace_dep.version().version_compare('>= 2.1'))
configure_file(output: 'config.h', configuration: config)

glib_dep = declare_dependency(
  include_directories: '.',
  dependencies: [dependency('gio-2.0', version: '>= 2.74'), cc.find_library('m')],
)

subdir('src')
subdir('data')
subdir('po')
subdir('bench')

if get_option('tests')
  subdir('tests')
endif
